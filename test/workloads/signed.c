/* Calls work() five times. On arm64 that returns by retaa. */
volatile int total;

__attribute__((noinline)) void leaf(void)
{
    total++;
}

#ifdef __aarch64__
__attribute__((target("arch=armv8.3-a,branch-protection=pac-ret")))
#endif
__attribute__((noinline)) void
work(void)
{
    leaf();
    total++;
}

int main(void)
{
    for (int i = 0; i < 5; i++)
        work();
    return 0;
}
