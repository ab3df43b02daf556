/* The device's cache of constant tables. */
#ifndef WPL_TABLE_H
#define WPL_TABLE_H

#include "device.h"

wpl_result wpl_tables_open(wpl_device *device);
void wpl_tables_close(wpl_device *device);

/* Forgets the least recently used until `kept` bytes remain. */
void wpl_tables_trim(wpl_device *device, uint64_t kept);

#endif
