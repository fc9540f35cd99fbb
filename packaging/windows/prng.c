/* Wine 8 lacks bcryptprimitives.dll, which Rust's standard library draws random numbers from. This stands in for it
   in the tests' own Wine prefix, and is never shipped. */
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
    return SystemFunction036(buffer, (ULONG)length);
}
