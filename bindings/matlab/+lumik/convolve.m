function out = convolve(varargin)
%CONVOLVE Correlate with the mirrored kernel.
%   OUT = lumik.convolve(IMAGE, KERNEL, NAME, VALUE, ...) gives
%   OUT(p) = sum of KERNEL(q) * IMAGE(p - q + centre). With the border 'constant', that is
%   convn(IMAGE, KERNEL, 'same').
%
%   The dimensions and options are those of lumik.correlate.
%
%   Example:
%     blurred = lumik.convolve(rand(64, 80), [1 2 1]' * [1 2 1] / 16);
%
%   See also lumik.correlate.
    out = lumik.internal.apply('convolve', varargin);
end
