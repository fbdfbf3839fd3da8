package dev.baton.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.io.Folders;
import dev.baton.it.harness.Await;
import dev.baton.lab.sandbox.Apt;
import dev.baton.lab.sandbox.Cache;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Headless Chromium: the one on the PATH, or else Debian's, unpacked into the user's cache. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");
    private static final int WIDE = 1200;
    private static final int NARROW = 360;

    private final ChromeDriver driver;

    private Browser(Path browser, Path chromedriver) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(browser.toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--hide-scrollbars",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        LoggingPreferences logging = new LoggingPreferences();
        logging.enable(LogType.BROWSER, Level.WARNING);
        options.setCapability(ChromeOptions.LOGGING_PREFS, logging);
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.toFile())
                        .withTimeout(Await.TIMEOUT)
                        .build(),
                options);
    }

    /** Skips the test on a machine that has no browser and cannot get one. */
    static Browser start() {
        Optional<Path> driver = Programs.onPath("chromedriver");
        Optional<Path> browser = Stream.of("google-chrome", "chromium", "chromium-browser")
                .flatMap(name -> Programs.onPath(name).stream())
                .findFirst();
        if (driver.isPresent() && browser.isPresent()) {
            return new Browser(browser.get(), driver.get());
        }
        Path home;
        try {
            home = Cache.ofUser().folder("chromium-apt", Browser::unpack);
        } catch (SandboxException e) {
            return Assumptions.abort("No browser: put chromium and chromedriver on the PATH. " + e.getMessage());
        }
        return new Browser(home.resolve("chromium"), home.resolve("chromedriver"));
    }

    private static void unpack(Path home) throws IOException {
        if (!Files.readString(Path.of("/etc/os-release")).lines().anyMatch("ID=debian"::equals)) {
            throw new IOException("only Debian's packages hold a Chromium that can be unpacked");
        }
        Path root = Apt.unpack(home, List.of("chromium", "chromium-driver", "fonts-dejavu-core"));
        // Chromium starts itself again through the machine's loader, which needs the machine's C library.
        StringJoiner libraries = new StringJoiner(":");
        for (Path parent : List.of(root.resolve("usr/lib"), root.resolve("lib"))) {
            for (Path folder : Files.isDirectory(parent) ? Folders.list(parent, "*-linux-gnu") : List.<Path>of()) {
                for (Path own : Folders.list(folder, "lib{c,m,dl,rt,pthread,resolv,util,nss_*}.so.*")) {
                    Files.delete(own);
                }
                libraries
                        .add(folder.toString())
                        .add(folder.resolve("pulseaudio").toString());
            }
        }
        Path fonts = Files.writeString(
                home.resolve("fonts.conf"), """
                <fontconfig>
                  <dir>%s</dir><cachedir>%s</cachedir>
                  <alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
                  <match><edit name="family" mode="append_last"><string>DejaVu Sans</string></edit></match>
                </fontconfig>""".formatted(root.resolve("usr/share/fonts"), home.resolve("font-cache")));
        for (String program : List.of("usr/lib/chromium/chromium", "usr/bin/chromedriver")) {
            Path launcher = Files.writeString(
                    home.resolve(Path.of(program).getFileName()),
                    "#!/bin/sh\nexport LD_LIBRARY_PATH='%s' FONTCONFIG_FILE='%s'\nexec '%s' \"$@\"\n"
                            .formatted(libraries, fonts, root.resolve(program)));
            Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
    }

    void open(String url) {
        driver.get(url);
    }

    /** In one step, since the live page changes its elements every second. */
    String text() {
        return String.valueOf(driver.executeScript("return document.body.innerText"));
    }

    String title() {
        return String.valueOf(driver.getTitle());
    }

    /** Selects the text of the first element that matches, as someone would who wants to copy it. */
    void select(String selector) {
        driver.executeScript("getSelection().selectAllChildren(document.querySelector(arguments[0]))", selector);
    }

    String selection() {
        return String.valueOf(driver.executeScript("return getSelection().toString()"));
    }

    void awaitText(String text) {
        try {
            Await.until("the page shows " + text, () -> text().contains(text));
        } catch (AssertionError timeout) {
            throw new AssertionError(timeout.getMessage() + ", but it shows:\n" + text(), timeout);
        }
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Blocked content, missing files and failed scripts since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Checks that nothing sticks out on a desktop or a phone, and leaves pictures in {@code target/screenshots}. */
    void checkLayout(String name) throws IOException {
        for (int width : List.of(WIDE, NARROW)) {
            driver.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
            assertThat(driver.executeScript("return document.documentElement.scrollWidth"))
                    .as("the width of the page")
                    .isEqualTo((long) width);
            Object picture = driver.executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true))
                    .get("data");
            Files.write(
                    Files.createDirectories(SCREENSHOTS).resolve(name + "-" + width + ".png"),
                    Base64.getDecoder().decode(picture.toString()));
        }
    }

    @Override
    public void close() {
        driver.quit();
    }
}
