package lumik.imagej;

import java.util.function.BiConsumer;
import lumik.Context;
import lumik.Filter;

/** What a filter command does, once its options are known. */
final class Operation {
    /** How far from a pixel its result looks: (y, x) or (z, y, x). */
    final int[] reach;
    /** Fills the block's output. */
    final BiConsumer<Context, Block> work;

    Operation(int[] reach, BiConsumer<Context, Block> work) {
        this.reach = reach;
        this.work = work;
    }

    Operation(int[] reach, Filter filter) {
        this(reach, (context, block) -> apply(filter, context, block, block.output));
    }

    static void apply(Filter filter, Context context, Block block, Object output) {
        filter.apply(context, block.view(block.input), block.view(output));
    }
}
