classdef Demodulator < handle
%DEMODULATOR lumik.demodulate for a camera, with the set-up done once.
%   DEMODULATOR = lumik.Demodulator(SHAPE, DTYPE, NAME, VALUE, ...) prepares for cycles of the
%   size SHAPE, [rows columns N], and the class DTYPE. The options are those of lumik.demodulate.
%   Their images are copied: to the GPU, for the device 'cuda'.
%
%   RESULT = DEMODULATOR.demodulate(FRAMES) gives the result of lumik.demodulate for one cycle.
%
%   It lasts until lumik is cleared from memory, and cannot be saved.
%
%   Example:
%     demodulator = lumik.Demodulator([64 80 4], 'uint16', 'dark', 100, 'outputs', 'phase');
%     result = demodulator.demodulate(uint16(4095 * rand(64, 80, 4)));
%
%   See also lumik.demodulate.

    % Not private: after `clear functions`, Octave would deny an object its own properties.
    properties (Hidden, SetAccess = private, Transient)
        number = 0
        outputs = {}
        where = {}
    end

    methods
        function self = Demodulator(shape, dtype, varargin)
            lumik.internal.need(nargin, 'shape', 'dtype');
            if numel(shape) ~= 3
                error('lumik:argument', 'shape must be [rows columns N]');
            end
            [pairs, self.outputs, self.where] = lumik.internal.demodulation_options(varargin);
            pairs = [pairs, self.where];
            cycle = {lumik.internal.plain(dtype), shape};
            self.number = lumik.internal.gateway('demodulator_create', 'cycle', cycle, pairs{:});
        end

        function result = demodulate(self, frames)
            %DEMODULATE Demodulate one cycle.
            lumik.internal.need(nargin - 1, 'frames');
            result = lumik.internal.demodulation('demodulator_run', frames, self.outputs, ...
                                                 [{'demodulator', self.number}, self.where]);
        end

        function delete(self)
            lumik.internal.gateway('destroy', self.number);
        end
    end
end
