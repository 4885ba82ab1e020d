/* The report's HTML, with its style and scripts, on each side of its data. embed.py makes them from page/. */
#ifndef TOOLS_REPORT_PAGE_H
#define TOOLS_REPORT_PAGE_H

extern const unsigned char page_before_data[], page_after_data[];

#endif
