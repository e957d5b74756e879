//go:build !purego

#include "textflag.h"

// Four lanes of ones and then four of zeros. A window on it masks the last genes of a slice.
DATA window<>+0(SB)/8, $-1
DATA window<>+8(SB)/8, $-1
DATA window<>+16(SB)/8, $-1
DATA window<>+24(SB)/8, $-1
GLOBL window<>(SB), RODATA|NOPTR, $64

// LAST loads the CX+4 genes at SI, fewer than four, into Y0. The other lanes are 0, which is no gene.
#define LAST \
	NEGQ       CX              \
	LEAQ       window<>(SB), AX \
	VMOVDQU    (AX)(CX*8), Y0  \
	VPMASKMOVQ (SI), Y0, Y0

// The genes that the child has are bits of two words, Y2 for those below 64 and Y3 for the
// rest. A shift by 64 or more gives 0, so each gene picks its own word.
#define MARK \
	VMOVDQU Y0, (DI)    \
	VPSLLVQ Y0, Y4, Y1  \
	VPOR    Y1, Y2, Y2  \
	VPXOR   Y5, Y0, Y0  \
	VPSLLVQ Y0, Y4, Y1  \
	VPOR    Y1, Y3, Y3

// SPREAD merges the four lanes of a word into each of them.
#define SPREAD(word) \
	VPERMQ  $0x4e, word, Y1 \
	VPOR    Y1, word, word  \
	VPSHUFD $0x4e, word, Y1 \
	VPOR    Y1, word, word

// KEEP appends at DI the genes of Y0 that the child lacks.
#define KEEP \
	VPXOR     Y5, Y0, Y6       \
	VPSRLVQ   Y0, Y2, Y1       \
	VPSRLVQ   Y6, Y3, Y6       \
	VPOR      Y6, Y1, Y1       \
	VPSLLQ    $63, Y1, Y1      \
	VMOVMSKPD Y1, AX           \
	XORL      $15, AX          \
	POPCNTL   AX, DX           \
	SHLL      $5, AX           \
	VMOVDQU   (BX)(AX*1), Y1   \
	VPERMD    Y0, Y1, Y0       \
	VMOVDQU   Y0, (DI)         \
	LEAQ      (DI)(DX*8), DI

#define FILL(again, rest) \
	SUBQ    $4, CX    \
	JLT     rest      \
again:                \
	VMOVDQU (SI), Y0  \
	KEEP              \
	ADDQ    $32, SI   \
	SUBQ    $4, CX    \
	JGE     again     \
rest:                 \
	LAST              \
	KEEP

// func crossfillVectors(child, head, first, second []int)
TEXT ·crossfillVectors(SB), NOSPLIT, $0-96
	MOVQ     child_base+0(FP), DI
	MOVQ     head_base+24(FP), SI
	MOVQ     head_len+32(FP), CX
	LEAQ     (DI)(CX*8), R8
	LEAQ     ·packings(SB), BX
	VPCMPEQQ Y4, Y4, Y4
	VPSRLQ   $63, Y4, Y4         // 1
	VPSLLQ   $6, Y4, Y5          // 64
	VMOVDQA  Y4, Y2              // gene 0 is never taken
	VPXOR    Y3, Y3, Y3
	SUBQ     $4, CX
	JLT      marked

mark:
	VMOVDQU (SI), Y0
	MARK
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $4, CX
	JGE     mark

marked:
	LAST
	MARK
	SPREAD(Y2)
	SPREAD(Y3)
	MOVQ R8, DI
	MOVQ first_base+48(FP), SI
	MOVQ first_len+56(FP), CX
	FILL(first, firstRest)
	MOVQ second_base+72(FP), SI
	MOVQ second_len+80(FP), CX
	FILL(second, secondRest)
	VZEROUPPER
	RET

// lowWords gathers the low 16 bits of four genes: two from each half of a vector.
DATA lowWords<>+0(SB)/8, $0x8080808009080100
DATA lowWords<>+16(SB)/8, $0x0908010080808080
GLOBL lowWords<>(SB), RODATA|NOPTR, $32

// DIAGONALS stores two bytes at DI for each queen of Y0: its column plus its row, and its column minus its row.
#define DIAGONALS \
	VPSHUFB      Y7, Y0, Y0 \
	VEXTRACTI128 $1, Y0, X1 \
	VPOR         X1, X0, X0 \
	VPMULLW      X2, X0, X0 \
	VPADDW       X3, X0, X0 \
	VPADDW       X4, X3, X3 \
	VMOVQ        X0, (DI)

// MATCH counts the diagonals that the four queens in Y2 to Y5 share with the sixteen at DI.
#define MATCH(a, b, c, d) \
	VMOVDQA  (DI), Y0   \
	VPCMPEQB Y0, Y2, Y1 \
	VPSUBB   Y1, a, a   \
	VPCMPEQB Y0, Y3, Y1 \
	VPSUBB   Y1, b, b   \
	VPCMPEQB Y0, Y4, Y1 \
	VPSUBB   Y1, c, c   \
	VPCMPEQB Y0, Y5, Y1 \
	VPSUBB   Y1, d, d

// TOTAL adds up the bytes of two vectors, into AX.
#define TOTAL(a, b) \
	VPSADBW      Y6, a, Y0     \
	VPSADBW      Y6, b, Y1     \
	VPADDQ       Y1, Y0, Y0    \
	VEXTRACTI128 $1, Y0, X1    \
	VPADDQ       X1, X0, X0    \
	VPSHUFD      $0x4e, X0, X1 \
	VPADDQ       X1, X0, X0    \
	VMOVQ        X0, AX

#define CONSTANT(value, register) \
	MOVQ  value, AX \
	VMOVQ AX, register

// func matchDiagonals(g []int) (between, within int)
TEXT ·matchDiagonals(SB), NOSPLIT, $320-40
	MOVQ    g_base+0(FP), SI
	MOVQ    g_len+8(FP), CX
	LEAQ    31(SP), BX
	ANDQ    $-32, BX
	MOVQ    BX, DI
	LEAQ    (BX)(CX*2), R8
	VMOVDQU lowWords<>(SB), Y7
	CONSTANT($0xff01ff01ff01ff01, X2)
	CONSTANT($0x0303020201010000, X3)
	CONSTANT($0x0404040404040404, X4)
	SUBQ    $4, CX
	JLT     stored

store:
	VMOVDQU (SI), Y0
	DIAGONALS
	ADDQ    $32, SI
	ADDQ    $8, DI
	SUBQ    $4, CX
	JGE     store

stored:
	LAST
	DIAGONALS
	VPCMPEQB Y0, Y0, Y0
	VPSLLW   $15, Y0, Y0 // diagonals 0 and 128, on which no queen stands
	VMOVDQU  Y0, (R8)
	VPXOR    Y6, Y6, Y6
	VPXOR    Y8, Y8, Y8
	VPXOR    Y9, Y9, Y9
	VPXOR    Y10, Y10, Y10
	VPXOR    Y11, Y11, Y11
	VPXOR    Y12, Y12, Y12
	VPXOR    Y13, Y13, Y13
	MOVQ     BX, SI
	JMP      more

four:
	VPBROADCASTW (SI), Y2
	VPBROADCASTW 2(SI), Y3
	VPBROADCASTW 4(SI), Y4
	VPBROADCASTW 6(SI), Y5
	MOVQ         SI, DI
	ANDQ         $-32, DI
	MATCH(Y12, Y13, Y12, Y13)
	ADDQ         $8, SI
	CMPQ         DI, BX
	JEQ          more

earlier:
	SUBQ $32, DI
	MATCH(Y8, Y9, Y10, Y11)
	CMPQ DI, BX
	JNE  earlier

more:
	CMPQ SI, R8
	JCS  four

	VPADDB Y9, Y8, Y8
	VPADDB Y11, Y10, Y10
	TOTAL(Y8, Y10)
	MOVQ   AX, between+24(FP)
	TOTAL(Y12, Y13)
	MOVQ   AX, within+32(FP)
	VZEROUPPER
	RET
