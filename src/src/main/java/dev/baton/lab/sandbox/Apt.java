package dev.baton.lab.sandbox;

import dev.baton.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Unpacks packages with all that they need from the mirror that this machine's apt uses, and installs nothing. */
public final class Apt {
    private static final Path DEBIAN_KEYS = Path.of("/usr/share/keyrings/debian-archive-keyring.gpg");

    private Apt() {}

    /** Returns the folder within {@code home} that stands for the root of the file system. */
    public static Path unpack(Path home, List<String> packages) throws IOException {
        return unpack(home, packages, List.of());
    }

    static Path unpackFromUnstable(Path home, List<String> packages) throws IOException {
        Path apt = Files.createDirectories(home.resolve("apt"));
        Path sources = Files.writeString(
                apt.resolve("sources.list"), "deb [signed-by=%s] %s sid main\n".formatted(DEBIAN_KEYS, mirror()));
        return unpack(
                home,
                packages,
                List.of("-oDir::Etc::sourcelist=" + sources, "-oDir::Etc::sourceparts=" + apt.resolve("none")));
    }

    private static Path unpack(Path home, List<String> packages, List<String> options) throws IOException {
        Path apt = home.resolve("apt");
        for (String folder : List.of("lists/partial", "archives/partial", "none")) {
            Files.createDirectories(apt.resolve(folder));
        }
        List<String> aptGet = new ArrayList<>(List.of(
                "apt-get",
                "-qq",
                "-oDir::State::lists=" + apt.resolve("lists"),
                "-oDir::State::status=/dev/null",
                "-oDir::Cache=" + apt,
                "-oAPT::Sandbox::User=" + System.getProperty("user.name"),
                "-oDebug::NoLocking=1"));
        aptGet.addAll(options);
        Programs.run(Packages.concat(aptGet, List.of("update")));
        aptGet.addAll(List.of("install", "-y", "--download-only", "--no-install-recommends"));
        Programs.run(Packages.concat(aptGet, packages));
        Path root = home.resolve("root");
        for (Path archive : Folders.list(apt.resolve("archives"), "*.deb")) {
            Programs.run(List.of("dpkg-deb", "-x", archive.toString(), root.toString()));
        }
        Folders.delete(apt);
        return root;
    }

    private static String mirror() {
        return Programs.run(List.of("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"))
                .lines()
                .filter(uri -> !uri.contains("security"))
                .min(Comparator.comparing(uri -> !uri.endsWith("/debian/"))) // before vendors' repositories
                .orElseThrow(() -> new SandboxException("apt has no mirror configured"));
    }
}
