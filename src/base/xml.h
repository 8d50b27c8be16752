/* Users' text inside XML and HTML. */
#pragma once

#include "base/text.h"

/* Adds `string`, which may hold any bytes, so that it is well-formed text both between tags and in
 * a quoted attribute. What cannot be printed is spelled out, as by utf8_add_printable. */
void xml_add_text(Text *xml, const char *string);
