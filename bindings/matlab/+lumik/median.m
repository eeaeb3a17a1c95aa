function out = median(varargin)
%MEDIAN Take the median over a footprint.
%   OUT = lumik.median(IMAGE, FOOTPRINT, NAME, VALUE, ...) sorts the n neighbours at which FOOTPRINT
%   is not zero, and takes number floor(n / 2) + 1: for an even n, the higher of the middle two.
%   NaN is skipped, and does not count; where there is nothing else, the result is NaN.
%
%   The dimensions and options are those of lumik.correlate.
%
%   Example:
%     clean = lumik.median(uint16(1000 * rand(64, 80)), true(3));
%
%   See also lumik.percentile, lumik.correlate, lumik.disk.
    out = lumik.internal.apply('median', varargin);
end
