function out = h_maxima(image, h, varargin)
%H_MAXIMA Cut a height off every peak, so that lower peaks vanish.
%   OUT = lumik.h_maxima(IMAGE, H, NAME, VALUE, ...) reconstructs IMAGE - H under IMAGE. H is from
%   0 up, and whole for an image of integers.
%
%   The options 'connectivity', 'axes', 'dtype', 'device' and 'threads' are those of
%   lumik.reconstruct.
%
%   Example:
%     image = lumik.gaussian(rand(64, 80), 2);
%     domes = image - lumik.h_maxima(image, 0.05);
%
%   See also lumik.h_minima, lumik.reconstruct.
    lumik.internal.need(nargin, 'image', 'h');
    out = lumik.internal.regions('h_maxima', image, varargin, h);
end
