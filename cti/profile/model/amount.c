#include "cti/base/status.h"
#include "cti/profile/model/big_integer.h"

int CTI_Amount_from_double(double value, CTI_Amount *amount)
{
    if (!amount) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Amount_from_double: the output is null");
    if (!(value >= 0 && value < 0x1p64))
        return CTI_FAIL(CTI_ERR_LIMIT, "the value %g is outside a profile's range, from 0 up to 2^64", value);
    uint64_t limbs[3];
    cti_bigint_from_real(CTI_COUNTED(limbs), 1, value);
    *amount = cti_amount_of_limbs(limbs);
    return CTI_SUCCESS;
}

long double cti_amount_to_real(CTI_Amount amount)
{
    const uint64_t limbs[] = {amount.fraction, amount.whole, amount.high};
    return cti_bigint_to_real(CTI_COUNTED(limbs), 1);
}

double CTI_Amount_to_double(CTI_Amount amount)
{
    return (double)cti_amount_to_real(amount);
}

CTI_Amount CTI_Amount_add(CTI_Amount a, CTI_Amount b)
{
    const cti_fixed sum = cti_fixed_of(a) + cti_fixed_of(b);
    return (CTI_Amount){(uint64_t)(sum >> 64), (uint64_t)sum, a.high + b.high + (sum < cti_fixed_of(a))};
}

int CTI_Amount_compare(CTI_Amount a, CTI_Amount b)
{
    return a.high != b.high ? CTI_ORDER(a.high, b.high) : CTI_ORDER(cti_fixed_of(a), cti_fixed_of(b));
}
