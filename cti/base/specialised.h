/* Marks a function that is copied into each caller, so that arguments which are constant there select the code.
 * Unoptimised or under a sanitizer the copies would keep every case, and only be slow to compile. */
#ifndef CTI_BASE_SPECIALISED_H
#define CTI_BASE_SPECIALISED_H

#if defined __OPTIMIZE__ && !defined CTI_SANITIZED
#define CTI_SPECIALISED static inline __attribute__((always_inline))
#else
#define CTI_SPECIALISED static inline
#endif

#endif
