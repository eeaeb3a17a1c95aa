function out = gaussian(varargin)
%GAUSSIAN Blur with a Gaussian.
%   OUT = lumik.gaussian(IMAGE, SIGMA, NAME, VALUE, ...) uses a sampled Gaussian that reaches
%   floor(4 * SIGMA + 0.5) pixels and sums to 1. SIGMA is in pixels: one number or [y x] for each
%   plane by itself, or [y x z] for a volume. A sigma of 0 leaves its dimension as it is.
%
%   The options are those of lumik.correlate.
%
%   Example:
%     stack = rand(64, 80, 10, 'single');
%     planes = lumik.gaussian(stack, 2);
%     volume = lumik.gaussian(stack, [2 2 0.5]);
%
%   See also lumik.correlate, lumik.mean.
    out = lumik.internal.apply('gaussian', varargin);
end
