function tests = test_demodulate()
    tests = localfunctions();
end

function test_it_is_the_fourier_coefficient()
    frames = uint16(4000 * rand(100, 90, 5));
    spectrum = fft(double(frames), [], 3) / 5;
    for harmonic = 1:2
        phasor = 2 * conj(spectrum(:, :, 1 + harmonic));
        result = lumik.demodulate(frames, 'harmonic', harmonic);
        assert(isequal(fieldnames(result).', {'mean', 'amplitude', 'phase', 'averages'}));
        same(result.mean, single(real(spectrum(:, :, 1))), 1e-3);
        same(result.amplitude .* cos(result.phase), single(real(phasor)), 5e-3);
        same(result.amplitude .* sin(result.phase), single(imag(phasor)), 5e-3);
        same(result.averages.amplitude, mean(abs(phasor(:))), 1e-2);
        same(result.averages.phase, angle(mean(phasor(:))), 1e-4);
        assert(isequaln(lumik.demodulate(num2cell(frames, [1, 2]), 'harmonic', harmonic), result));
    end
end

function test_known_values()
    result = lumik.demodulate(reshape(uint8([70, 60, 130, 140]), 1, 1, 4));
    same([result.mean, result.amplitude, result.phase], single([100, 50, -2.214297]), 1e-5);
    result = lumik.demodulate(num2cell(int16([0, 100, 0, -100])), 'frequency', 37.5e6, ...
                              'outputs', 'Distance');
    same(result.distance, single(0.999308), 1e-6);
    result = lumik.demodulate({10, 10, 10}, 'steps', [0, pi / 2, pi], 'outputs', {});
    assert(isequal(fieldnames(result), {'averages'}));
    same([result.averages.mean, result.averages.amplitude], [10, 0], 1e-5);
end

function test_maps_lie_as_the_frames_do()
    [frames, dark, mask] = deal(100 + 100 * rand(6, 9, 4), 20 * rand(6, 9), rand(6, 9) > 0.3);
    result = lumik.demodulate(frames, 'dark', dark, 'mask', mask, 'saturation', 190, ...
                              'outputs', {'valid', 'mean'});
    saturated = any(frames >= 190, 3);
    same(result.mean, single(mean(frames, 3) - dark), 1e-4);
    same(result.valid, mask & ~saturated);
    same([result.averages.valid, result.averages.saturated, result.averages.weak], ...
         [nnz(mask & ~saturated), nnz(mask & saturated), 0]);
    result = lumik.demodulate(frames, 'dark', 7);
    same(result.mean, single(mean(frames, 3) - 7), 1e-4);
end

function test_a_demodulator_gives_the_same()
    frames = uint16(4000 * rand(6, 9, 4));
    options = {'dark', 100 * rand(6, 9, 'single'), 'convention', 'four-bucket', 'phase_sign', -1};
    demodulator = lumik.Demodulator(size(frames), 'uint16', options{:});
    assert(isequaln(demodulator.demodulate(frames), lumik.demodulate(frames, options{:})));
    refused(@() demodulator.demodulate(frames(1:5, :, :)), 'argument', 'shape 5x9');
    refused(@() demodulator.demodulate(single(frames)), 'type', 'was made for uint16');
end

function test_refusals()
    refused(@() lumik.demodulate(rand(4)), 'argument', 'rows x columns x N');
    refused(@() lumik.demodulate({rand(4, 4, 4)}), 'argument', 'rows x columns x N');
    refused(@() lumik.demodulate(rand(4, 4, 2)), 'argument', 'number of frames is 2');
    refused(@() lumik.demodulate({1, 1, single(1)}), 'type', 'frame 3 is single, but frame 1 is');
    refused(@() lumik.demodulate(rand(4, 5, 3), 'dark', ones(5, 4)), 'argument', 'shape 5x4');
    refused(@() lumik.demodulate(rand(4, 5, 3), 'outputs', 'size'), 'argument', 'amplitude');
    refused(@() lumik.demodulate(rand(4, 5, 3), 'outputs', {'g', 'g'}), 'argument', 'twice');
    refused(@() lumik.demodulate(rand(4, 5, 3), 'harmonic', 0), 'argument', 'harmonic is 0');
end
