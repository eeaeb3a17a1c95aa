function out = white_tophat(varargin)
%WHITE_TOPHAT Subtract the opening from the image.
%   OUT = lumik.white_tophat(IMAGE, FOOTPRINT, NAME, VALUE, ...) keeps the bright details that
%   FOOTPRINT does not fit in, without their background.
%
%   The dimensions and options are those of lumik.erode.
%
%   Example:
%     spots = lumik.white_tophat(uint16(1000 * rand(64, 80)), lumik.disk(7));
%
%   See also lumik.erode, lumik.opening, lumik.black_tophat.
    out = lumik.internal.apply('white_tophat', varargin);
end
