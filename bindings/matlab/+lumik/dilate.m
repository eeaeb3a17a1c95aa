function out = dilate(varargin)
%DILATE Take the local maximum.
%   OUT = lumik.dilate(IMAGE, FOOTPRINT, NAME, VALUE, ...) gives OUT(p) = max of
%   IMAGE(p - q + centre) + structure(q), over the q at which FOOTPRINT is not zero.
%
%   The dimensions and options are those of lumik.erode.
%
%   Example:
%     image = rand(64, 80);
%     peaks = image == lumik.dilate(image, lumik.disk(7));
%
%   See also lumik.erode, lumik.disk.
    out = lumik.internal.apply('dilate', varargin);
end
