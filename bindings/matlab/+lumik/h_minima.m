function out = h_minima(image, h, varargin)
%H_MINIMA Fill every basin by a height, so that shallower ones vanish.
%   OUT = lumik.h_minima(IMAGE, H, NAME, VALUE, ...) reconstructs IMAGE + H above IMAGE. H and the
%   options are those of lumik.h_maxima.
%
%   Example:
%     smooth = lumik.h_minima(uint8(255 * rand(64, 80)), 20);
%
%   See also lumik.h_maxima, lumik.reconstruct.
    lumik.internal.need(nargin, 'image', 'h');
    out = lumik.internal.regions('h_minima', image, varargin, h);
end
