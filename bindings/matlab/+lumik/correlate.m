function out = correlate(varargin)
%CORRELATE Weigh each pixel's neighbours.
%   OUT = lumik.correlate(IMAGE, KERNEL, NAME, VALUE, ...) gives
%   OUT(p) = sum of KERNEL(q) * IMAGE(p + q - centre), where centre = floor(size(KERNEL) / 2) + 1.
%   Along an even side, that is one pixel later than the centre of imfilter.
%
%   IMAGE has up to five dimensions. A matrix KERNEL filters each IMAGE(:, :, k, ...) by itself,
%   and a 3-D KERNEL each volume. A product of one line a dimension is noticed, and costs their
%   lengths instead of its size.
%
%   Options:
%     'border'    What lies beyond the edge: 'nearest' (the default), 'reflect', 'mirror', 'wrap'
%                 or 'constant'. Of these, 'reflect' repeats the edge's pixel, as imfilter's
%                 'symmetric' does, and 'mirror' does not.
%     'constant'  The value beyond the edge, for the border 'constant'. 0 by default.
%     'dtype'     The class of OUT; by default that of IMAGE. Integers are rounded half up and
%                 saturated.
%     'device'    'cpu' (the default), 'cuda' or 'auto'.
%     'threads'   The most CPU threads to use. By default, one a core.
%
%   Example:
%     image = uint16(1000 * rand(64, 80));
%     slope = lumik.correlate(image, [-1 0 1] / 2, 'border', 'mirror', 'dtype', 'single');
%
%   See also lumik.convolve, lumik.gaussian, lumik.mean, lumik.chain.
    out = lumik.internal.apply('correlate', varargin);
end
