#include "textflag.h"

DATA magnitude<>(SB)/8, $0x7fffffffffffffff
GLOBL magnitude<>(SB), RODATA|NOPTR, $8

// FLUSH zeroes each entry of sum that is below cancelled times the same entry of term, which it overwrites.
#define FLUSH(sum, term) \
	VANDPD  Y3, term, term; \
	VMULPD  Y2, term, term; \
	VANDPD  Y3, sum, Y10; \
	VCMPPD  $1, term, Y10, term; \
	VANDNPD sum, term, sum

// func rotateAVX(x, y []float64, c, s, cancelled float64)
// The length is a positive multiple of 4.
TEXT ·rotateAVX(SB), NOSPLIT, $0-72
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         y_base+24(FP), DI
	VBROADCASTSD c+48(FP), Y0
	VBROADCASTSD s+56(FP), Y1
	VBROADCASTSD cancelled+64(FP), Y2
	VBROADCASTSD magnitude<>(SB), Y3
	XORQ         AX, AX

next:
	VMOVUPD (SI)(AX*8), Y4
	VMOVUPD (DI)(AX*8), Y5
	VMULPD  Y0, Y4, Y6
	VMULPD  Y1, Y5, Y7
	VADDPD  Y7, Y6, Y7
	VMULPD  Y0, Y5, Y8
	VMULPD  Y1, Y4, Y9
	VSUBPD  Y9, Y8, Y9
	FLUSH(Y7, Y6)
	FLUSH(Y9, Y8)
	VMOVUPD Y7, (SI)(AX*8)
	VMOVUPD Y9, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     next
	VZEROUPPER
	RET
