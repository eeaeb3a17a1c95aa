function out = opening(varargin)
%OPENING Erode, then dilate.
%   OUT = lumik.opening(IMAGE, FOOTPRINT, NAME, VALUE, ...) removes bright details that FOOTPRINT
%   does not fit in.
%
%   The dimensions and options are those of lumik.erode.
%
%   Example:
%     background = lumik.opening(rand(64, 80), lumik.disk(7));
%
%   See also lumik.erode, lumik.closing, lumik.white_tophat.
    out = lumik.internal.apply('opening', varargin);
end
