function out = closing(varargin)
%CLOSING Dilate, then erode.
%   OUT = lumik.closing(IMAGE, FOOTPRINT, NAME, VALUE, ...) fills dark details that FOOTPRINT does
%   not fit in.
%
%   The dimensions and options are those of lumik.erode.
%
%   Example:
%     joined = lumik.closing(rand(64, 80) > 0.7, true(3));
%
%   See also lumik.erode, lumik.opening, lumik.black_tophat.
    out = lumik.internal.apply('closing', varargin);
end
