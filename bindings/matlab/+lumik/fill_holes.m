function out = fill_holes(image, varargin)
%FILL_HOLES Raise every basin that does not reach the edge to where it would spill.
%   OUT = lumik.fill_holes(IMAGE, NAME, VALUE, ...) takes a logical or a grey image.
%
%   The options 'connectivity', 'axes', 'dtype', 'device' and 'threads' are those of
%   lumik.reconstruct. The connectivity is that of the background, and 'face' by default.
%
%   Example:
%     solid = lumik.fill_holes(rand(64, 80) > 0.4);
%
%   See also lumik.reconstruct.
    lumik.internal.need(nargin, 'image');
    out = lumik.internal.regions('fill_holes', image, varargin);
end
