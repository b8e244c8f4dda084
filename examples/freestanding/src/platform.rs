//! All that the program needs of x86_64 Linux, and the few symbols that `core` expects of any platform.

use core::arch::{asm, naked_asm};
use core::fmt::{self, Write};

const WRITE: usize = 1;
const EXIT: usize = 60;

/// The kernel leaves the stack aligned as a call expects it.
#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    extern "C" fn run() -> ! {
        crate::main();
        exit(0)
    }
    naked_asm!("call {}", sym run)
}

fn exit(status: usize) -> ! {
    // SAFETY: this call touches no memory, and does not return.
    unsafe { asm!("syscall", in("rax") EXIT, in("rdi") status, options(noreturn)) }
}

struct Output;

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let written: usize;
        // SAFETY: the kernel only reads the text, and changes just the registers that are named.
        unsafe {
            asm!("syscall", inout("rax") WRITE => written, in("rdi") 1, in("rsi") text.as_ptr(), in("rdx") text.len(),
                out("rcx") _, out("r11") _);
        }
        if written == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

pub fn print(text: fmt::Arguments<'_>) {
    Output.write_fmt(text).unwrap_or_else(|_| exit(1));
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    print(format_args!("{info}\n"));
    exit(101)
}

/// The prebuilt `core` names this, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

// In assembly, because the compiler would turn a loop that copies bytes into a call of `memcpy`.
core::arch::global_asm!(
    ".globl memmove, memcpy, memset, memcmp, bcmp",
    "memmove: cmp rdi, rsi; jbe memcpy; mov rax, rdi; mov rcx, rdx",
    "lea rdi, [rdi + rdx - 1]; lea rsi, [rsi + rdx - 1]; std; rep movsb; cld; ret",
    "memcpy: mov rax, rdi; mov rcx, rdx; rep movsb; ret",
    "memset: mov r8, rdi; mov eax, esi; mov rcx, rdx; rep stosb; mov rax, r8; ret",
    "memcmp: bcmp: mov rcx, rdx; xor eax, eax; repe cmpsb; je 2f",
    "movzx eax, byte ptr [rdi - 1]; movzx ecx, byte ptr [rsi - 1]; sub eax, ecx",
    "2: ret",
);
