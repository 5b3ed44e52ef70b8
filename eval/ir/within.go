package ir

// This file lets a pass build blocks of its own, and go back to one.

// Within returns a new block inside the present one, which fill has built. The caller gives it to a loop or a branch.
func (b *Builder) Within(fill func()) *Block { return b.within(fill) }

// In has fill append to the end of another block.
func (b *Builder) In(block *Block, fill func()) {
	was := b.block
	b.block = block
	fill()
	b.block = was
}

// Block returns the block that the builder is in.
func (b *Builder) Block() *Block { return b.block }
