function out = erode(varargin)
%ERODE Take the local minimum.
%   OUT = lumik.erode(IMAGE, FOOTPRINT, NAME, VALUE, ...) gives OUT(p) = min of
%   IMAGE(p + q - centre) - structure(q), over the q at which FOOTPRINT is not zero, where
%   centre = floor(size(FOOTPRINT) / 2) + 1. NaN is skipped; where there is nothing else, the
%   result is NaN.
%
%   IMAGE has up to five dimensions. A matrix FOOTPRINT filters each IMAGE(:, :, k, ...) by itself,
%   and a 3-D FOOTPRINT each volume.
%
%   Options:
%     'border'     'ignore' (the default) for nothing beyond the edge, or one of lumik.correlate's.
%     'structure'  Finite heights, of the footprint's size, that make it grey-valued. With them,
%                  a FOOTPRINT of [] stands for the whole rectangle.
%     'constant', 'dtype', 'device', 'threads'  As in lumik.correlate.
%
%   Example:
%     cores = lumik.erode(rand(64, 80) > 0.1, lumik.disk(2));
%
%   See also lumik.dilate, lumik.opening, lumik.closing, lumik.disk, lumik.ball.
    out = lumik.internal.apply('erode', varargin);
end
