function result = demodulate(frames, varargin)
%DEMODULATE Turn phase-stepped frames into mean, amplitude and phase.
%   RESULT = lumik.demodulate(FRAMES, NAME, VALUE, ...) fits frame k of N as
%   mean + amplitude * cos(2 * pi * harmonic * (k - 1) / N - phase). The phase is in (-pi, pi],
%   and 0 where the amplitude is. FRAMES is rows x columns x N, or a cell of N images of one class,
%   with N from 3 up.
%
%   RESULT has a field for each output, an image of singles, and the field averages. That holds
%   every output over the valid pixels, with the phase of the average phasor, and the counts
%   valid, saturated and weak.
%
%   Options:
%     'harmonic'       1 by default. Below N / 2, unless 'steps' are given.
%     'outputs'        A cell of the images to make, of 'mean', 'amplitude' and 'phase' (the
%                      default three), 'modulation' (amplitude over mean), 'real' and 'imaginary'
%                      (the phasor), 'g' and 's' (the phasor over the mean), 'distance' (metres),
%                      'lifetime' and 'modulation_lifetime' (seconds), and 'valid' (logical).
%                      {} gives the averages alone.
%     'steps'          An angle for each frame, in radians, in place of 2 * pi * (k - 1) / N. The
%                      results are then a least-squares fit.
%     'convention'     'cosine' (the default), or 'four-bucket': of frames S1 to S4, the amplitude
%                      is hypot(S3 - S1, S4 - S2) and the phase atan2(S3 - S1, S2 - S4).
%     'phase_sign'     -1 negates the phase.
%     'phase_offset'   Radians, added after the sign.
%     'dark'           An image or a number to take from every frame.
%     'mask'           An image. Only pixels where it is not 0 are valid.
%     'saturation'     A pixel is not valid if the magnitude of a raw sample reaches this.
%     'min_amplitude'  Nor if its amplitude is lower than this.
%     'frequency'      Of the modulation, in hertz, for distances and lifetimes.
%     'reference_phase', 'reference_modulation'  Images or numbers, as measured of a reference.
%                      Results are corrected so that it would show its true lifetime or distance.
%     'reference_lifetime', 'reference_distance'  Those, in seconds or metres.
%     'device', 'threads'  As in lumik.correlate.
%
%   Example:
%     angles = reshape(2 * pi * (0:3) / 4, 1, 1, 4);
%     frames = uint16(2000 + 1500 * cos(angles - rand(64, 80)));
%     result = lumik.demodulate(frames, 'saturation', 4095);
%     deviation = result.phase - result.averages.phase;
%
%   See also lumik.Demodulator.
    lumik.internal.need(nargin, 'frames');
    [pairs, outputs, where] = lumik.internal.demodulation_options(varargin);
    result = lumik.internal.demodulation('demodulate', frames, outputs, [pairs, where]);
end
