#include "y4m_read.h"

#include "platform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const struct {
    const char *name;
    sampling planes;
} colour_spaces[] = {
    {"420jpeg", {3, {2, 2}, {false, false}}}, /* the default */
    {"420", {3, {2, 2}, {false, false}}},     {"420mpeg2", {3, {2, 2}, {true, false}}},
    {"420paldv", {3, {2, 2}, {true, true}}},  {"422", {3, {2, 1}, {true, false}}},
    {"444", {3, {1, 1}, {false, false}}},     {"mono", {1, {1, 1}, {false, false}}}};

static const double USUAL_FRAME_RATE = 25;

/* False at the end of the file, or if the line is too long. `line` holds what there was. */
static bool read_line(FILE *file, char line[Y4M_MAX_LINE]) {
    if (!fgets(line, Y4M_MAX_LINE, file)) line[0] = '\0';
    const bool whole = strchr(line, '\n');
    line[strcspn(line, "\r\n")] = '\0';
    return whole;
}

static wpl_result read_error(const y4m_reader *reader) {
    return wpl_fail(WPL_ERROR_FILE, "cannot read %s: %s", reader->name, strerror(errno));
}

/* Returns the text after the number, or NULL if there is no number. */
static const char *parse_number(const char *text, uint32_t *number) {
    char *end;
    const unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return *text >= '0' && *text <= '9' && value <= UINT32_MAX ? end : NULL;
}

static bool parse_ratio(const char *text, uint32_t ratio[2]) {
    text = parse_number(text, &ratio[0]);
    text = text && *text == ':' ? parse_number(text + 1, &ratio[1]) : NULL;
    return text && !*text;
}

static wpl_result parse_colour_space(y4m_reader *reader, const char *name) {
    for (size_t i = 0; i < WPL_COUNT(colour_spaces); i++)
        if (strcmp(name, colour_spaces[i].name) == 0) {
            reader->planes = colour_spaces[i].planes;
            return WPL_OK;
        }
    return wpl_fail(WPL_ERROR_FILE,
                    "%s has the colour space C%s; only 8-bit 420, 422, 444 and mono are read "
                    "(ffmpeg -pix_fmt yuv420p)",
                    reader->name, name);
}

static wpl_result parse_field(y4m_reader *reader, const char *field) {
    uint32_t rate[2] = {0};
    const char *value = field + 1;
    bool valid = true;
    switch (field[0]) {
    case 'W':
    case 'H':
        value = parse_number(value, &reader->size[field[0] == 'H']);
        valid = value && !*value;
        break;
    case 'A': valid = parse_ratio(value, reader->aspect); break;
    case 'F':
        valid = parse_ratio(value, rate);
        if (rate[0] && rate[1]) reader->frames_per_second = (double)rate[0] / rate[1];
        break;
    case 'C': return parse_colour_space(reader, value);
    case 'I':
        if (*value == 'p' || *value == '?') break;
        return wpl_fail(WPL_ERROR_FILE, "%s is interlaced; deinterlace it first (ffmpeg -vf yadif)",
                        reader->name);
    default: break;
    }
    if (valid) return WPL_OK;
    return wpl_fail(WPL_ERROR_FILE, "%s has a bad field in its header: '%s'", reader->name, field);
}

static wpl_result parse_fields(y4m_reader *reader, char *fields) {
    char *kept = reader->tags;
    for (char *field = strtok(fields, " "); field; field = strtok(NULL, " ")) {
        if (parse_field(reader, field) != WPL_OK) return wpl_last_result();
        if (!strchr("WHA", field[0])) kept += sprintf(kept, " %s", field);
    }
    if (reader->size[0] - 1 < Y4M_MAX_SIDE && reader->size[1] - 1 < Y4M_MAX_SIDE) return WPL_OK;
    return wpl_fail(WPL_ERROR_FILE,
                    "%s has frames of %" PRIu32 "x%" PRIu32 "; W and H must be from 1 to %d",
                    reader->name, reader->size[0], reader->size[1], Y4M_MAX_SIDE);
}

wpl_result y4m_open(y4m_reader *reader, const char *path) {
    static const char magic[] = "YUV4MPEG2 ";
    const bool piped = strcmp(path, "-") == 0;
    *reader = (y4m_reader){.file = piped ? platform_binary(stdin) : fopen(path, "rb"),
                           .name = piped ? "standard input" : path,
                           .planes = colour_spaces[0].planes,
                           .frames_per_second = USUAL_FRAME_RATE};
    if (!reader->file) return read_error(reader);
    char line[Y4M_MAX_LINE];
    const bool whole = read_line(reader->file, line);
    if (ferror(reader->file)) return read_error(reader);
    if (strncmp(line, magic, sizeof magic - 1) != 0)
        return wpl_fail(WPL_ERROR_FILE,
                        "%s does not start with YUV4MPEG2; ffmpeg writes that with -f yuv4mpegpipe",
                        reader->name);
    if (!whole)
        return wpl_fail(WPL_ERROR_FILE, "%s has a header that is cut short or over %d bytes",
                        reader->name, Y4M_MAX_LINE - 1);
    return parse_fields(reader, line + sizeof magic - 1);
}

void y4m_close(y4m_reader *reader) {
    if (reader->file && reader->file != stdin) fclose(reader->file);
    reader->file = NULL;
}

static wpl_result truncated(const y4m_reader *reader) {
    if (ferror(reader->file)) return read_error(reader);
    return wpl_fail(WPL_ERROR_FILE, "%s is truncated: it ends inside frame %" PRIu64, reader->name,
                    reader->frames);
}

wpl_result y4m_begin_frame(y4m_reader *reader, bool *ended) {
    char line[Y4M_MAX_LINE];
    const int first = getc(reader->file);
    *ended = first == EOF;
    if (*ended) return ferror(reader->file) ? read_error(reader) : WPL_OK;
    ungetc(first, reader->file);
    reader->frames++;
    const bool whole = read_line(reader->file, line);
    if (whole && (strcmp(line, "FRAME") == 0 || strncmp(line, "FRAME ", 6) == 0)) return WPL_OK;
    if (feof(reader->file) || ferror(reader->file)) return truncated(reader);
    return wpl_fail(WPL_ERROR_FILE, "%s is damaged: frame %" PRIu64 " does not start with FRAME",
                    reader->name, reader->frames);
}

wpl_result y4m_read_plane(y4m_reader *reader, void *samples, size_t size) {
    return fread(samples, 1, size, reader->file) == size ? WPL_OK : truncated(reader);
}
