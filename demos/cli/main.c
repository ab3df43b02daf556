/* Picks the command and parses its options. */
#include "cli.h"

#include <stdio.h>

#define MODULE(name) extern const cli_command name##_command;
#include "commands.list"
#undef MODULE

static const cli_command *const commands[] = {
#define MODULE(name) &name##_command,
#include "commands.list"
#undef MODULE
};

static int print_overview(FILE *out, int status) {
    fputs("Usage: warpline [--device N|NAME] COMMAND [OPTION...]\n\n", out);
    for (size_t i = 0; i < WPL_COUNT(commands); i++)
        fprintf(out, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`warpline COMMAND --help` lists a command's options.\n", out);
    return status;
}

static int parse(poptContext context) {
    const int result = poptGetNextOpt(context);
    if (result == -1) return CLI_OK;
    return cli_usage("%s: %s", poptBadOption(context, 0), poptStrerror(result));
}

static int start_command(const cli_command *command, const char **words) {
    static const struct poptOption none[] = {POPT_TABLEEND};
    int help = 0;
    const struct poptOption options[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)(command->options ? command->options : none), 0,
         NULL, NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)cli_common_options, 0, NULL, NULL},
        {"help", 'h', POPT_ARG_NONE, &help, 0, "show this help", NULL},
        POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, (int)cli_count_words(words + 1), words + 1, options,
                                         POPT_CONTEXT_KEEP_FIRST);
    char usage[512];
    snprintf(usage, sizeof usage, "warpline %s %s [OPTION...]\n\n%s\n", command->name,
             command->operands, command->summary);
    poptSetOtherOptionHelp(context, usage);

    int status = parse(context);
    if (status == CLI_OK && help) {
        poptPrintHelp(context, stdout, 0);
    } else if (status == CLI_OK) {
        const char **operands = poptGetArgs(context);
        status = command->run(operands, cli_count_words(operands));
    }
    poptFreeContext(context);
    return status;
}

static int dispatch(const char **words) {
    if (!words) return print_overview(stderr, CLI_USAGE);
    for (size_t i = 0; i < WPL_COUNT(commands); i++)
        if (strcmp(words[0], commands[i]->name) == 0) return start_command(commands[i], words);
    return print_overview(stderr, cli_usage("there is no command '%s'", words[0]));
}

int main(int argc, const char **argv) {
    int help = 0, version = 0;
    const struct poptOption options[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)cli_common_options, 0, NULL, NULL},
        {"help", 'h', POPT_ARG_NONE, &help, 0, NULL, NULL},
        {"version", 0, POPT_ARG_NONE, &version, 0, NULL, NULL},
        POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, options, POPT_CONTEXT_POSIXMEHARDER);
    int status = parse(context);
    if (status == CLI_OK && help)
        print_overview(stdout, CLI_OK);
    else if (status == CLI_OK && version)
        printf("warpline %s\n", wpl_version());
    else if (status == CLI_OK)
        status = dispatch(poptGetArgs(context));
    poptFreeContext(context);
    return cli_finish(status);
}
