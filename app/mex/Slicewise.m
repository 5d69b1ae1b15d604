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

        function push(self, slices)
            % Adds one slice, or a 3-D array of them, to the running total.
            slicewise_mex('push', self.id, slices);
        end

        function total = gather(self)
            % The reduction so far. More slices may follow.
            total = slicewise_mex('gather', self.id);
        end

        function result = run(self, slices)
            % The recipe's result for these slices alone.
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
end
