function out = black_tophat(varargin)
%BLACK_TOPHAT Subtract the image from its closing.
%   OUT = lumik.black_tophat(IMAGE, FOOTPRINT, NAME, VALUE, ...) keeps the dark details that
%   FOOTPRINT does not fit in, without their background.
%
%   The dimensions and options are those of lumik.erode.
%
%   Example:
%     pits = lumik.black_tophat(uint16(1000 * rand(64, 80)), lumik.disk(7));
%
%   See also lumik.erode, lumik.closing, lumik.white_tophat.
    out = lumik.internal.apply('black_tophat', varargin);
end
