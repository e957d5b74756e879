"""Jupyter's own kernel tests, and the parts of the messaging spec that they leave out.

KERNEL names a registered kernel.
"""
import os
import unittest

import jupyter_kernel_test
from jupyter_client.manager import KernelManager

KERNEL = os.environ["KERNEL"]
PATIENCE = 180
jupyter_kernel_test.TIMEOUT = PATIENCE


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = KERNEL
    language_name = "go"
    file_extension = ".go"
    code_hello_world = '%%\nfmt.Println("hello, world")'
    code_stderr = '%%\nfmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = '%%\npanic("no")'
    code_inspect_sample = "strings.Repeat"
    code_display_data = [{"code": "%%\nshow.Board(queens.Board{1})", "mime": "text/html"}]
    completion_samples = [{"text": "strings.Repe", "matches": {"Repeat"}}]
    complete_code_samples = ["var a = 1", "func f() {\n}", "%%\nprintln()", "%ls"]
    incomplete_code_samples = ["func f() {", "var a = `text", "%%", "%%\nfor {"]
    invalid_code_samples = ["var 1 = )"]

    def execute_helper(self, code, **options):
        return super().execute_helper(code, **{**options, "timeout": PATIENCE})

    def replies(self, *ids):
        found = {}
        while len(found) < len(ids):
            reply = self.kc.get_shell_msg(timeout=PATIENCE)
            found[reply["parent_header"]["msg_id"]] = reply["content"]
        self.published(ids[-1])
        return [found[i] for i in ids]

    def published(self, request):
        """Returns what is published about a request, between busy and idle."""
        messages = []
        while True:
            m = self.kc.get_iopub_msg(timeout=PATIENCE)
            if m["parent_header"].get("msg_id") != request:
                continue
            if m["msg_type"] != "status":
                messages.append(m)
            elif m["content"]["execution_state"] == "idle":
                return messages

    def test_stop_on_error(self):
        failing = '%%\ntime.Sleep(time.Second)\npanic("no")'
        for stop, then in [(True, "aborted"), (False, "ok")]:
            replies = self.replies(self.kc.execute(failing, stop_on_error=stop), self.kc.execute("var a = 1"))
            self.assertEqual([r["status"] for r in replies], ["error", then])

    def test_silent_and_store_history(self):
        count = self.replies(self.kc.execute("var a = 1"))[0]["execution_count"]
        for options, kinds in [({"silent": True}, []), ({"store_history": False}, ["execute_input", "stream"])]:
            request = self.kc.execute(self.code_hello_world, **options)
            self.assertEqual([m["msg_type"] for m in self.published(request)], kinds)
            self.assertEqual(self.kc.get_shell_msg(timeout=PATIENCE)["content"]["execution_count"], count)

    def test_unknown_comm_is_closed(self):
        request = self.kc.session.msg("comm_open", {"comm_id": "c", "target_name": "nobody", "data": {}})
        self.kc.shell_channel.send(request)
        [m] = self.published(request["msg_id"])
        self.assertEqual((m["msg_type"], m["content"]["comm_id"]), ("comm_close", "c"))

    def test_pasted_cell_survives_run_all(self):
        ids = []
        for cell, code in [("moved", "const moved = 1"), ("next", "const other = 2"), ("user", "%%\nprintln(moved)")]:
            request = self.kc.session.msg("execute_request", {"code": code}, metadata={"cellId": cell, "deletedCells": ["moved"]})
            self.kc.shell_channel.send(request)
            ids.append(request["msg_id"])
        self.assertEqual([r["status"] for r in self.replies(*ids)], ["ok"] * 3)

    def test_other_signature_scheme(self):
        manager = KernelManager(kernel_name=KERNEL)
        manager.session.signature_scheme = "hmac-sha512"
        manager.start_kernel()
        self.addCleanup(manager.shutdown_kernel)
        client = manager.client()
        client.start_channels()
        self.addCleanup(client.stop_channels)
        client.wait_for_ready(timeout=PATIENCE)


unittest.main()
