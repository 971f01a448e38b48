#include "pfcount/result/welch.h"

#include <math.h>

enum {
    MOST_TERMS = 10000,
    BISECTIONS = 40,
};

/* The nth numerator of the incomplete beta function's continued fraction (DLMF 8.17.23). */
static double beta_term(double a, double b, double x, int n)
{
    int m = n / 2;
    double factor = n % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
    return factor * x / ((a + n - 1) * (a + n));
}

/* The regularised I_x(a, b), by Lentz's method. It converges for x < (a + 1) / (a + b + 2). */
static double incomplete_beta(double a, double b, double x)
{
    double fraction = 1;
    double above = 1;
    double below = 0;
    for (int n = 1; n <= MOST_TERMS; n++) {
        double term = beta_term(a, b, x, n);
        above = 1 + term / above;
        below = 1 / (1 + term * below);
        fraction *= above * below;
        if (fabs(above * below - 1) < 1e-14)
            break;
    }
    double log_beta = lgamma(a) + lgamma(b) - lgamma(a + b);
    return exp(a * log(x) + b * log1p(-x) - log_beta) / a / fraction;
}

/* Any t above the square root of 3 is within the continued fraction's range. */
static double both_tails(double t, double degrees)
{
    return incomplete_beta(degrees / 2, 0.5, degrees / (degrees + t * t));
}

double student_t(double degrees, double tails)
{
    /* It is greatest at one degree of freedom, and falls towards the normal distribution's. */
    double low = 1.9;
    double high = 0.65 / tails;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        if (both_tails(middle, degrees) > tails)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

long double sample_error(struct sample sample)
{
    return sample.count < 2 ? NAN : sample.stddev / sqrtl((long double)sample.count);
}

long double sample_margin(struct sample sample)
{
    if (sample.count < 2)
        return NAN;
    return student_t((double)sample.count - 1, USUAL_TAILS) * sample_error(sample);
}

static long double prediction_margin(struct sample many, double tails)
{
    long double count = (long double)many.count;
    return student_t((double)(count - 1), tails) * many.stddev * sqrtl(1 + 1 / count);
}

long double welch_margin(struct sample a, struct sample b, double tails)
{
    if (a.count < 2 && b.count < 2)
        return NAN;
    if (a.count < 2 || b.count < 2)
        return prediction_margin(a.count < 2 ? b : a, tails);
    long double of_a = a.stddev * a.stddev / (long double)a.count;
    long double of_b = b.stddev * b.stddev / (long double)b.count;
    long double variance = of_a + of_b;
    if (variance == 0)
        return 0;
    long double degrees =
        variance * variance /
        (of_a * of_a / (long double)(a.count - 1) + of_b * of_b / (long double)(b.count - 1));
    return student_t((double)degrees, tails) * sqrtl(variance);
}
