#include "recipe.h"

#include <math.h>

#include "content.h"
#include "random.h"
#include "reference/reference.h"

/* The most taps that the reference may visit for the first step of an opening or a closing. */
#define TWO_STEP_BUDGET 3000000

int64_t random_type(void) {
    static const int64_t tuned[] = {LUMIK_U8, LUMIK_U16, LUMIK_I16, LUMIK_F32};
    return one_in(2) ? PICK(tuned) : random_int(LUMIK_U8, LUMIK_F64);
}

static int64_t random_width(void) {
    static const int64_t vectors[] = {4, 8, 16, 32, 64, 128};
    if (one_in(3))
        return one_in(4) ? 1 : random_int(2, 50);
    const int64_t vector = PICK(vectors);
    return vector + random_int(-1, 1);
}

static void complete_sizes(Recipe *recipe) {
    if (!recipe->rank)
        recipe->rank = 2;
    if (!recipe->kernel_rank)
        recipe->kernel_rank = smaller(recipe->rank, 2);
    if (!recipe->height)
        recipe->height = random_int(1, 12);
    if (!recipe->width)
        recipe->width = random_width();
    if (!recipe->kernel_height && !recipe->kernel_width && one_in(4))
        recipe->kernel_height = recipe->kernel_width = one_in(3) ? 5 : 3;
    if (!recipe->kernel_height)
        recipe->kernel_height = random_int(1, 7);
    if (!recipe->kernel_width)
        recipe->kernel_width = random_int(1, 7);
    if (recipe->kernel_rank == 1)
        recipe->kernel_height = 1;
    if (recipe->kernel_rank == 3 && !recipe->kernel_depth)
        recipe->kernel_depth = one_in(3) ? 3 : random_int(1, 6);
    if (recipe->kernel_rank == 3 && !recipe->depth)
        recipe->depth = random_int(1, 7);
}

static void complete(Recipe *recipe) {
    complete_sizes(recipe);
    if (!recipe->operation)
        recipe->operation = (Operation)random_int(FIRST_FILTER, LAST_FILTER);
    if (!recipe->type)
        recipe->type = random_type();
    if (!recipe->out_type)
        recipe->out_type = one_in(4) ? random_type() : recipe->type;
    const bool morphology = is_morphology(recipe->operation);
    if (!recipe->border)
        recipe->border = (lumik_border)random_int(
            LUMIK_BORDER_DEFAULT, morphology ? LUMIK_BORDER_IGNORE : LUMIK_BORDER_CONSTANT);
    const bool small = larger(recipe->kernel_height, recipe->kernel_width) <= MAX_DYADIC_SIDE;
    if (!recipe->weights)
        recipe->weights =
            (Weights)random_int(WEIGHTS_DENSE, small ? WEIGHTS_DYADIC_SEPARABLE : WEIGHTS_WHOLE);
    if (!recipe->shape)
        recipe->shape = (Shape)random_int(SHAPE_BOX, one_in(3) ? SHAPE_DISK : SHAPE_NO_CENTRE);
    if (!recipe->relief)
        recipe->relief = one_in(4) ? RELIEF_GREY : RELIEF_FLAT;
}

/* A sigma whose Gaussian reaches side / 2 pixels. */
static double random_sigma(int64_t side) {
    const int64_t reach = side / 2;
    if (reach == 0)
        return one_in(2) ? 0 : random_real(0, 0.12);
    return ((double)reach + (one_in(4) ? -0.5 : random_real(-0.49, 0.49))) / 4;
}

static void drop_first_axis(Image *image) {
    if (image->rank)
        *image = (Image){image->data, image->type,       image->memory,
                         1,           {image->shape[1]}, {image->strides[1]}};
}

static void add_sigma(Call *call, const Recipe *recipe) {
    const int64_t sides[] = {recipe->kernel_depth, recipe->kernel_height, recipe->kernel_width};
    const int64_t *side = sides + COUNT(sides) - recipe->kernel_rank;
    call->axes = recipe->kernel_rank;
    for (int64_t axis = 0; axis < call->axes; axis++) {
        const bool round = axis && side[axis] == side[axis - 1] && one_in(2);
        call->sigma[axis] = round ? call->sigma[axis - 1] : random_sigma(side[axis]);
    }
}

static void add_kernel(Call *call, const Recipe *recipe) {
    const int64_t height = recipe->kernel_height, width = recipe->kernel_width;
    const int64_t depth = recipe->kernel_rank == 3 ? recipe->kernel_depth : 0;
    if (call->operation == GAUSSIAN) {
        add_sigma(call, recipe);
    } else if (takes_weights(call->operation)) {
        const Weights kind = recipe->weights;
        call->kernel = depth ? random_deep_weights(kind, depth, height, width)
                             : random_weights(kind, height, width);
        call->dyadic = (kind == WEIGHTS_DYADIC || kind == WEIGHTS_DYADIC_SEPARABLE) &&
                       depth * height * width <= (int64_t)MAX_DYADIC_SIDE * MAX_DYADIC_SIDE / 2;
        call->separable = depth || kind == WEIGHTS_SEPARABLE || kind == WEIGHTS_SYMMETRIC ||
                          kind == WEIGHTS_SEPARABLE_WITH_ZEROS || kind == WEIGHTS_NEARLY_SEPARABLE;
    } else if (call->operation != COPY) {
        const bool grey = is_morphology(call->operation) && recipe->relief == RELIEF_GREY;
        if (grey)
            call->structure = random_structure(recipe->type, larger(depth, 1) * height, width);
        if (grey && depth)
            call->structure = as_planes(call->structure, depth);
        if (!grey || recipe->shape != SHAPE_BOX || one_in(2))
            call->kernel = depth ? random_deep_footprint(recipe->shape, depth, height, width)
                                 : random_footprint(recipe->shape, height, width);
    }
    if (recipe->kernel_rank == 1) {
        drop_first_axis(&call->kernel);
        drop_first_axis(&call->structure);
    }
}

static int64_t count_taps(const Call *call, const Recipe *recipe) {
    if (!call->kernel.rank)
        return larger(recipe->kernel_depth, 1) * recipe->kernel_height * recipe->kernel_width;
    int64_t taps = 0;
    for (int64_t i = 0, area = pixel_count(&call->kernel); i < area; i++)
        taps += get_pixel(&call->kernel, i) != 0;
    return taps;
}

/* One pixel of an opening needs the square of its taps, or else the whole first step. */
static void shrink_for_two_steps(Recipe *recipe, int64_t taps) {
    while (smaller(larger(recipe->depth, 1) * recipe->height * recipe->width, 20 * taps) * taps >
           TWO_STEP_BUDGET) {
        int64_t *side = recipe->height > recipe->width ? &recipe->height : &recipe->width;
        *side = *side * 2 / 3;
    }
}

static double random_constant(const Call *call) {
    const bool floats = is_float(call->image.type);
    if (floats && one_in(8))
        return NAN;
    if (is_morphology(call->operation) && one_in(4)) {
        static const double extremes[] = {-INFINITY, -1e12, -0.0, 2.5, 70000, 1e12, INFINITY};
        return PICK(extremes);
    }
    if (one_in(4))
        return 0;
    return one_in(2) ? (double)random_int(-50, 300) : random_real(-50, 300);
}

Call random_call(Recipe recipe) {
    complete(&recipe);
    Call call = {recipe.operation, .out_type = recipe.out_type, .border = recipe.border};
    add_kernel(&call, &recipe);
    const int64_t taps = count_taps(&call, &recipe);
    if (has_two_steps(call.operation))
        shrink_for_two_steps(&recipe, taps);

    int64_t shape[LUMIK_MAX_RANK];
    for (int64_t axis = 0; axis < recipe.rank; axis++) {
        const int64_t later_axes = recipe.rank - 1 - axis;
        shape[axis] = later_axes == 0                   ? recipe.width
                      : later_axes == 1                 ? recipe.height
                      : later_axes == 2 && recipe.depth ? recipe.depth
                                                        : random_int(1, 3);
    }
    call.image = image_new(recipe.type, recipe.rank, shape);
    const bool sums = call.operation <= MEAN;
    fill_randomly(&call.image, (Content){taps, sums});
    call.constant = random_constant(&call);
    if (call.operation == PERCENTILE)
        call.percent = one_in(4) ? 50 * (double)random_int(0, 2) : random_real(0, 100);
    return call;
}

static void make_overlap(Placement *placement, const Call *call) {
    const bool in_place = placement->overlap == OVERLAP_IN_PLACE;
    /* Whole multiples of the widest pixel keep both views aligned, as GPU memory needs. */
    if (call->out_type != call->image.type || !in_place) {
        placement->image.padding = round_up(placement->image.padding, 8);
        placement->out.padding = round_up(placement->out.padding, 8);
    }
    if (in_place || one_in(2))
        placement->out = placement->image;
    if (in_place)
        return;
    const int64_t span = arrange(&call->image, &placement->image).span;
    const int64_t reach = one_in(2) ? 2 : larger(span / 8 - 1, 1);
    placement->shift = 8 * random_int(-reach, reach);
}

Placement random_placement(const Call *call, const Recipe *recipe) {
    Placement placement = {.overlap = recipe->overlap};
    placement.image = recipe->aligned ? random_aligned_layout() : random_layout(call->image.type);
    placement.out = recipe->aligned ? random_aligned_layout() : random_layout(call->out_type);
    if (call->kernel.rank && one_in(3))
        placement.kernel = random_layout(call->kernel.type);
    if (call->structure.rank && one_in(3))
        placement.structure = random_layout(call->structure.type);
    if (placement.overlap)
        make_overlap(&placement, call);
    return placement;
}

void check(Recipe recipe) {
    const Call call = random_call(recipe);
    const Placement placement = random_placement(&call, &recipe);
    assert_ok(lumik_context_set_threads(harness.context, one_in(2) ? 1 : random_int(3, 5)));
    const Image out = run_placed(&call, &placement);
    assert_matches_reference(&call, &out);
}
