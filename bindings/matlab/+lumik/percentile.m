function out = percentile(varargin)
%PERCENTILE Take a percentile over a footprint.
%   OUT = lumik.percentile(IMAGE, FOOTPRINT, PERCENT, NAME, VALUE, ...) takes number
%   floor(n * PERCENT / 100) + 1 of the n sorted neighbours, or the last for 100. NaN is skipped.
%
%   The dimensions and options are those of lumik.correlate.
%
%   Example:
%     background = lumik.percentile(rand(64, 80), lumik.disk(5), 10);
%
%   See also lumik.median, lumik.correlate.
    out = lumik.internal.apply('percentile', varargin);
end
