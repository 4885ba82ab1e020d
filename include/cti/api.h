/* What every CTI header needs. */
#ifndef CTI_API_H
#define CTI_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CTI_BEGIN_DECLS extern "C" {
#define CTI_END_DECLS }
#else
#define CTI_BEGIN_DECLS
#define CTI_END_DECLS
#endif

#define CTI_API __attribute__((visibility("default")))
#define CTI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#endif
