function out = mean(varargin)
%MEAN Average over a footprint.
%   OUT = lumik.mean(IMAGE, FOOTPRINT, NAME, VALUE, ...) averages the neighbours at which FOOTPRINT
%   is not zero. From integers to integers, the result is exactly rounded.
%
%   The dimensions and options are those of lumik.correlate.
%
%   Example:
%     smooth = lumik.mean(uint8(255 * rand(64, 80)), lumik.disk(3));
%
%   See also lumik.correlate, lumik.median, lumik.disk.
    out = lumik.internal.apply('mean', varargin);
end
