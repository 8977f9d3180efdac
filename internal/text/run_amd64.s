//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The 32 bytes at lastBytes+k are a mask of the last k. The first 32 are zero.
DATA lastBytes<>+32(SB)/8, $-1
DATA lastBytes<>+40(SB)/8, $-1
DATA lastBytes<>+48(SB)/8, $-1
DATA lastBytes<>+56(SB)/8, $-1
GLOBL lastBytes<>(SB), RODATA|NOPTR, $64

#define BROADCAST(value, x, y) MOVL $value, AX; VMOVD AX, x; VPBROADCASTD x, y

#define OUT      DI
#define TEXT_AT  SI
#define NEXT     R8  // after the last number stored
#define ENDS     R9
#define MASKS    R10
#define POWERS   R11
#define NEGATIVE R12
#define EXPONENT R13
#define OUT_END  R14

// func runAVX2(dst []float64, buf []byte, pos int, ends *endings, point byte) (n, next int)
TEXT ·runAVX2(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), OUT
	MOVQ dst_len+8(FP), AX
	LEAQ (OUT)(AX*8), OUT_END
	MOVQ buf_base+24(FP), TEXT_AT
	ADDQ pos+48(FP), TEXT_AT
	MOVQ ends+56(FP), ENDS
	LEAQ lastBytes<>(SB), MASKS
	LEAQ ·powers(SB), POWERS
	MOVBLZX point+64(FP), AX
	VMOVD AX, X8
	VPBROADCASTB X8, Y8
	BROADCAST(0x46464646, X9, Y9)   // moves the digits to the top of the signed bytes
	BROADCAST(0x75757575, X10, Y10) // is just below them there
	BROADCAST(0x30303030, X11, Y11) // '0'
	BROADCAST(0x010a010a, X12, Y12) // 10, 1
	BROADCAST(0x00010064, X13, Y13) // 100, 1
	BROADCAST(0x00012710, X14, Y14) // 10000, 1

number:
	MOVQ TEXT_AT, NEXT
	CMPQ OUT, OUT_END
	JEQ  done

space:
	CMPB (TEXT_AT), $' '
	JNE  measure
	INCQ TEXT_AT
	JMP  space

	// AX = the length of the sign, digits and points; BX = a bit for each point.
measure:
	VMOVDQU   (TEXT_AT), Y0
	VPCMPEQB  Y8, Y0, Y1
	VPADDB    Y9, Y0, Y0
	VPCMPGTB  Y10, Y0, Y0
	VPOR      Y1, Y0, Y0
	VPMOVMSKB Y0, AX
	VPMOVMSKB Y1, BX
	XORL      NEGATIVE, NEGATIVE
	CMPB      (TEXT_AT), $'-'
	SETEQ     NEGATIVE
	ORL       NEGATIVE, AX
	NOTL      AX
	TZCNTL    AX, AX
	ADDQ      AX, TEXT_AT
	BZHIL     AX, BX, BX
	BLSRL     BX, CX
	JNE       done

	// AX = how many digits; CX = how many of them follow the point, or all if there is none.
	TZCNTL  BX, DX
	LEAL    -1(AX), CX
	SUBL    DX, CX
	SUBL    NEGATIVE, AX
	XORL    EXPONENT, EXPONENT
	TESTL   BX, BX
	CMOVLNE CX, EXPONENT
	CMOVLEQ AX, CX
	NEGQ    EXPONENT
	NEGL    BX
	SBBL    $0, AX
	LEAL    -1(AX), DX
	CMPL    DX, $24
	JCC     done

	// Align the digits to the right, closing the gap of the point, and add them up in groups of eight.
	VMOVDQU      (MASKS)(CX*1), Y2
	VMOVDQU      -33(TEXT_AT), Y0
	VPBLENDVB    Y2, -32(TEXT_AT), Y0, Y0
	VPSUBB       Y11, Y0, Y0
	VPAND        (MASKS)(AX*1), Y0, Y0
	VPMADDUBSW   Y12, Y0, Y0
	VPMADDWD     Y13, Y0, Y0
	VPACKUSDW    Y0, Y0, Y0
	VPMADDWD     Y14, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVQ        X0, BX
	VMOVQ        X1, CX
	SHRQ         $32, BX
	CMPL         BX, $1000
	JCC          done // over 19 digits
	IMUL3Q       $100000000, BX, BX
	MOVL         CX, DX
	ADDQ         DX, BX
	IMUL3Q       $100000000, BX, BX
	SHRQ         $32, CX
	ADDQ         CX, BX // the mantissa

	MOVBLZX (TEXT_AT), AX
	ORL     $0x20, AX
	CMPL    AX, $'e'
	JEQ     exponent

convert:
	TESTQ EXPONENT, EXPONENT
	JEQ   integer

	// A short mantissa and a small power of ten are both exact, so their quotient is rounded right.
	MOVQ       EXPONENT, CX
	NEGQ       CX
	CMPQ       CX, $18
	JHI        scale
	MOVQ       BX, AX
	SHRQ       $40, AX // well short of full precision, so that the branch is predictable
	JNE        scale
	LEAQ       ·tens(SB), AX
	VCVTSI2SDQ BX, X8, X0
	VCVTSI2SDQ (AX)(CX*8), X8, X1
	VDIVSD     X1, X0, X0
	VMOVQ      X0, BX
	JMP        store

	// See scanDecimal for the method.
scale:
	LZCNTQ BX, CX
	JCS    store // zero, whose bits BX has
	ADDQ   $const_maxPower, EXPONENT
	CMPQ   EXPONENT, $(2*const_maxPower)
	JHI    done
	SHLQ   $4, EXPONENT
	SHLXQ  CX, BX, DX
	MULXQ  power_fraction(POWERS)(EXPONENT*1), AX, BX
	MOVQ   power_exponent(POWERS)(EXPONENT*1), DX
	SUBQ   CX, DX
	RORXQ  $63, BX, CX
	ANDL   $1, CX
	ADDL   $9, CX // one less than the spare bits
	LEAQ   1(DX)(CX*1), DX
	SHLQ   $52, DX
	LEAQ   1(BX), AX
	BTCQ   CX, AX
	LEAL   1(CX), EXPONENT
	BZHIQ  EXPONENT, AX, AX
	CMPQ   AX, $1
	JLS    done // too near a tie
	SHRXQ  CX, BX, BX
	INCQ   BX
	SHRQ   $1, BX
	ADDQ   DX, BX

store:
	MOVBLZX (TEXT_AT), AX
	MOVBLZX (ENDS)(AX*1), AX
	TESTL   AX, AX
	JEQ     done
	SHLQ    $63, NEGATIVE
	ORQ     NEGATIVE, BX
	MOVQ    BX, (OUT)
	ADDQ    $8, OUT
	INCQ    TEXT_AT
	CMPL    AX, $const_separates
	JEQ     number
	MOVQ    TEXT_AT, NEXT

done:
	VZEROUPPER
	SUBQ dst_base+0(FP), OUT
	SHRQ $3, OUT
	MOVQ OUT, n+72(FP)
	SUBQ buf_base+24(FP), NEXT
	MOVQ NEXT, next+80(FP)
	RET

integer:
	TESTQ      BX, BX
	JMI        scale
	VCVTSI2SDQ BX, X8, X0
	VMOVQ      X0, BX
	JMP        store

	// One or two digits after a sign; a third spoils the number.
exponent:
	MOVBLZX 1(TEXT_AT), CX
	LEAL    -'+'(CX), AX
	ANDL    $~2, AX // zero for '+' and '-'
	CMPL    AX, $1
	ADCQ    $1, TEXT_AT
	MOVBLZX (TEXT_AT), AX
	SUBL    $'0', AX
	CMPL    AX, $9
	JHI     done
	INCQ    TEXT_AT
	MOVBLZX (TEXT_AT), DX
	SUBL    $'0', DX
	CMPL    DX, $9
	JHI     signed
	INCQ    TEXT_AT
	LEAL    (AX)(AX*4), AX
	LEAL    (DX)(AX*2), AX

signed:
	MOVQ    AX, DX
	NEGQ    DX
	CMPL    CX, $'-'
	CMOVQEQ DX, AX
	ADDQ    AX, EXPONENT
	JMP     convert
