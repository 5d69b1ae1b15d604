classdef Slicewise < handle
    % A slicewise pipeline. Its buffers and its running total stay on the GPU until it goes.
    %
    %   p = Slicewise('--size 1024x1024 --edges magnitude --reduce sum');
    %   for k = 1:size(stack, 3), p.push(stack(:, :, k)); end
    %   total = p.gather();
    %
    % The options are those of a recipe on the command line, with --backend and --device.

    properties (Access = private, Transient)
        id = [];
    end

    methods
        function self = Slicewise(options)
            self.id = slicewise_mex('create', char(options));
        end

        function set_array(self, name, array)
            % An array that the steps name: one plane, or a plane for each slice. It is copied.
            slicewise_mex('set_array', self.id, char(name), array);
        end

        function set_parameter(self, name, value)
            % A parameter of a stencil or a kernel, for the slices from now on.
            slicewise_mex('set_parameter', self.id, char(name), value);
        end

        function push(self, slices, varargin)
            % Adds one slice, or a 3-D array of them, to the running total. Parameters may follow,
            % as in p.push(slice, 'k', 3).
            self.set_parameters(varargin);
            slicewise_mex('push', self.id, slices);
        end

        function total = gather(self)
            % The reduction so far. More slices may follow.
            total = slicewise_mex('gather', self.id);
        end

        function result = run(self, slices, varargin)
            % The recipe's result for these slices alone. Parameters may follow.
            self.set_parameters(varargin);
            result = slicewise_mex('run', self.id, slices);
        end

        function reset(self)
            % Empties the running total.
            slicewise_mex('reset', self.id);
        end

        function counters = stats(self)
            counters = slicewise_mex('stats', self.id);
        end

        function delete(self)
            try
                slicewise_mex('destroy', self.id);
            catch failure
                % Clearing the MEX file has released it already, or it was never made.
                if ~strcmp(failure.identifier, 'slicewise:handle')
                    rethrow(failure);
                end
            end
        end
    end

    methods (Access = private)
        function set_parameters(self, pairs)
            if mod(numel(pairs), 2) ~= 0
                error('slicewise:usage', 'Parameters come in pairs of a name and a value.');
            end
            for i = 1:2:numel(pairs)
                self.set_parameter(pairs{i}, pairs{i + 1});
            end
        end
    end
end
