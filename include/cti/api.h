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

/* A predefined handle, which is a small number as a pointer. Clang takes that as a C++ constant only in the first form,
 * and GCC only in the second. */
#if defined(__cplusplus) && defined(__clang__)
#define CTI_HANDLE(type, number) \
    (__builtin_constant_p(0) ? reinterpret_cast<type>(number) : reinterpret_cast<type>(number))
#elif defined(__cplusplus)
#define CTI_HANDLE(type, number) (reinterpret_cast<type>(number))
#else
#define CTI_HANDLE(type, number) ((type)(number))
#endif

#define CTI_API __attribute__((visibility("default")))
#define CTI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#endif
