import collections

from harness import BUILD, Case

TRACED = ("clBuildProgram", "clCreateBuffer", "clEnqueueWriteBuffer", "clEnqueueReadBuffer", "clEnqueueMapBuffer",
          "clEnqueueUnmapMemObject", "clEnqueueNDRangeKernel")
SCALE = "__kernel void scale(__global float *x, float by) { x[get_global_id(0)] *= by; }"


class Calls(Case):
    def calls(self, *options, source=SCALE, code=0):
        self.write("scale.cl", source)
        return self.report("run", "scale.cl", "-g", 12, "-l", 4, "-s", "by=2.5", "--calls", *options, code=code)["calls"]

    def test_they_go_from_platform_to_release_with_their_real_arguments(self):
        calls = [call for call in self.calls() if call["purpose"] in ("run", "later")]
        self.assertEqual([call["function"][2:] for call in calls], [
            "GetPlatformIDs", "GetDeviceIDs", "CreateContext", "CreateCommandQueue", "CreateProgramWithSource",
            "BuildProgram", "CreateKernelsInProgram", "CreateBuffer", "EnqueueWriteBuffer", "SetKernelArg", "SetKernelArg",
            "EnqueueNDRangeKernel", "WaitForEvents", "EnqueueReadBuffer", "ReleaseMemObject", "ReleaseKernel",
            "ReleaseProgram", "ReleaseCommandQueue", "ReleaseContext"])
        self.assertEqual([call["arguments"] for call in calls[7:12]], [
            "context, CL_MEM_READ_WRITE, 48, NULL, &status", "queue, x, CL_TRUE, 0, 48, host_x, 0, NULL, &event",
            "scale, 0, sizeof(cl_mem), &x", "scale, 1, 4, &(float){2.5}", "queue, scale, 1, NULL, {12}, {4}, 0, NULL, &event"])
        self.assertEqual([call["status"] for call in calls], ["CL_SUCCESS"] * 15 + [None] * 4)

    def test_in_every_transfer_mode_the_list_is_what_the_driver_got(self):
        lists = set()
        for mode in "write", "write-async", "map", "use-host-ptr", "copy-host-ptr":
            log = self.write("calls", "")
            self.environment.update(LD_PRELOAD=self.tracer(), TRACE_CALLS=str(log))
            calls = self.calls("-s", f"x.transfer={mode}", "--repeat", 3)
            listed = collections.Counter()
            for call in calls:
                listed[call["function"]] += call["count"] * (call["function"] in TRACED)
                self.assertTrue(call["meaning"].endswith("."), call)
            self.assertEqual(+listed, collections.Counter(line.split()[0] for line in log.read_text().splitlines()), mode)
            lists.add(tuple((call["function"], call["arguments"]) for call in calls if call["purpose"] == "run"))
        self.assertEqual(len(lists), 5)

    def test_a_call_that_failed_has_its_status_and_is_the_last(self):
        calls = [call for call in self.calls(source=SCALE.replace(";", ""), code=1) if call["purpose"] == "run"]
        self.assertEqual((calls[-1]["function"], calls[-1]["status"]), ("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE"))
