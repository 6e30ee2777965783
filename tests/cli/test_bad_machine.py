"""Full disks, other people's files and poor locales."""

import os
import subprocess

from harness import PATIENCE, PROGRAM, Case, cpu_drivers_only

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


class BadMachine(Case):
    def on_full_disk(self, script):
        """Runs it with a tiny disk at ./disk, which holds the file `mine` and nothing more."""
        (self.folder / "disk").mkdir(exist_ok=True)
        prepare = ("mount -t tmpfs -o size=64k none disk && echo '[experiment]' >disk/mine.ini && "
                   "{ cat /dev/zero >disk/filler 2>/dev/null; true; } && ")
        probe = subprocess.run([*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "none", "disk"], cwd=self.folder,
                               capture_output=True, text=True, check=False)
        self.assertEqual(probe.returncode, 0, f"this test needs a mount namespace: {probe.stderr}")
        return subprocess.run([*PRIVATE_MOUNTS, "sh", "-c", prepare + script, PROGRAM], cwd=self.folder,
                              env=self.environment, capture_output=True, text=True, timeout=PATIENCE, check=False)

    @cpu_drivers_only
    def test_a_full_cache_is_blamed_and_not_the_kernel_or_the_driver(self):
        self.environment["POCL_CACHE_DIR"] = str(self.folder / "disk/cache")
        for command in "run hello", "doctor", "bench":
            done = self.on_full_disk(f'"$0" {command} 2>&1')
            self.assertEqual(done.returncode, 3, done.stdout)
            self.assertIn("on a disk that is full", done.stdout)
            self.assertNotRegex(done.stdout, "reinstall|does not compile")

    def test_a_save_to_a_full_disk_says_so_and_destroys_nothing(self):
        done = self.on_full_disk('"$0" run hello --save disk/mine.ini >/dev/null; echo $?; cat disk/mine.ini; ls -A disk')
        self.assertIn("No space left", done.stderr)
        self.assertEqual(done.stdout.split(), ["2", "[experiment]", "filler", "mine.ini"])

    def test_a_saved_file_keeps_its_owner_and_group(self):
        """Only root can give a file away. Another user can give it to one of their other groups."""
        other_groups = [65533] if os.geteuid() == 0 else sorted(set(os.getgroups()) - {os.getegid()})
        self.assertTrue(other_groups, "this test needs root, or a user who is in a second group")
        owner = os.geteuid() or 65534, other_groups[0]
        self.clexplore("run", "hello", "--save", "theirs.ini")
        os.chown(self.folder / "theirs.ini", *owner)
        self.clexplore("run", "theirs.ini", "-l", 1, "--save", "theirs.ini")
        status = (self.folder / "theirs.ini").stat()
        self.assertEqual((status.st_uid, status.st_gid), owner)

    def test_a_locale_without_utf8_gets_ascii(self):
        self.assertFalse(self.clexplore("run", "grid-add").stdout.isascii())
        self.environment["LC_ALL"] = "C"
        self.assertTrue(self.clexplore("run", "grid-add").stdout.isascii())

    @cpu_drivers_only
    def test_bench_on_only_a_simulator_is_no_success(self):
        del self.environment["OCL_ICD_VENDORS"]
        self.assertFalse(self.report("bench", "-d", "oclgrind", code=3)["ok"])
