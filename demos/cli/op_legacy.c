#include "op.h"

int op_run_legacy(op_call *call) { return cli_fail("the legacy back end has no %s", call->name); }
