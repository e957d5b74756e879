//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// PACK pushes the lanes of four vectors on a stack, leaving out those that are
// all ones in dropped. It writes whole vectors; what lies above the new height
// is rubbish that the next push overwrites.
#define PACK(dropped, c, r, f, u, base, height) \
	VMOVMSKPS dropped, AX;                      \
	POPCNTL   AX, R13;                          \
	SHLL      $5, AX;                           \
	VMOVDQU   (R12)(AX*1), Y9;                  \
	VPERMD    c, Y9, c;                         \
	VPERMD    r, Y9, r;                         \
	VPERMD    f, Y9, f;                         \
	VPERMD    u, Y9, u;                         \
	VMOVDQU   c, stack_columns(base)(height*4); \
	VMOVDQU   r, stack_rising(base)(height*4);  \
	VMOVDQU   f, stack_falling(base)(height*4); \
	VMOVDQU   u, stack_untried(base)(height*4); \
	ADDQ      $const_lanes, height;             \
	SUBQ      R13, height

// OPEN finds the children's safe squares on one line.
#define OPEN(at, open) \
	VPSRLVD line_rising(at), Y6, open; \
	VPSRLVD line_falling(at), Y7, Y9;  \
	VPAND   Y5, open, open;            \
	VPAND   Y9, open, open

// See type expander for what this does, and expandPortable for the same in Go.
TEXT ·expandVectors(SB), NOSPLIT, $0-80
	MOVQ parents+0(FP), SI
	MOVQ from+8(FP), CX       // the next parent to read
	MOVQ CX, BX               // the parents' height
	MOVQ to+16(FP), DX
	MOVQ children+24(FP), DI
	MOVQ height+32(FP), R8    // the children's height
	MOVQ lines_base+40(FP), R9
	MOVQ lines_len+48(FP), R10
	IMULQ $line__size, R10
	ADDQ R9, R10              // the end of lines
	LEAQ ·packings(SB), R12
	VMOVDQU line_rising(R9), Y13
	VMOVDQU line_falling(R9), Y14
	VPXOR Y12, Y12, Y12
	ADDQ $line__size, R9

	PCALIGN $32
vector:
	VMOVDQU stack_columns(SI)(CX*4), Y0
	VMOVDQU stack_rising(SI)(CX*4), Y1
	VMOVDQU stack_falling(SI)(CX*4), Y2
	VMOVDQU stack_untried(SI)(CX*4), Y3

	// Y4 is the new queen, the lowest untried bit. Y5 to Y7 are the children.
	VPSUBD  Y3, Y12, Y4
	VPAND   Y3, Y4, Y4
	VPXOR   Y4, Y3, Y3
	VPXOR   Y4, Y0, Y5
	VPSLLVD Y13, Y4, Y6
	VPXOR   Y1, Y6, Y6
	VPSLLVD Y14, Y4, Y7
	VPXOR   Y2, Y7, Y7

	VPCMPEQD Y12, Y3, Y10
	PACK(Y10, Y0, Y1, Y2, Y3, SI, BX)

	// Y8 is the children's untried squares. Y11 gathers the columns that some
	// row can still use, and Y4 falls to zero if a row has no safe square.
	OPEN(R9, Y8)
	VMOVDQA Y8, Y11
	VPMINUD Y8, Y4, Y4
	LEAQ    line__size(R9), R11
	CMPQ    R11, R10
	JEQ     judge

row:
	OPEN(R11, Y10)
	VPOR    Y10, Y11, Y11
	VPMINUD Y10, Y4, Y4
	ADDQ    $line__size, R11
	CMPQ    R11, R10
	JNE     row

judge:
	VPCMPEQD Y5, Y11, Y11
	VPAND    Y11, Y4, Y4
	VPCMPEQD Y12, Y4, Y10
	PACK(Y10, Y5, Y6, Y7, Y8, DI, R8)

	ADDQ $const_lanes, CX
	CMPQ CX, DX
	JLT  vector

	VZEROUPPER
	MOVQ BX, parentHeight+64(FP)
	MOVQ R8, childHeight+72(FP)
	RET
