package io.secstream.cli.internal.demo;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The system's Chromium, without a window. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  final ChromeDriver driver;

  Browser(Path profile) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1360,1200",
                "--user-data-dir=" + profile);
    if (System.getProperty("user.name").equals("root")) {
      // It does not start otherwise.
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  /** All at one moment, since the page replaces its parts each second. */
  List<String> texts(String selector) {
    List<?> texts =
        (List<?>)
            driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)",
                selector);
    return texts.stream().map(String::valueOf).toList();
  }

  void click(String selector, String text) {
    eventually(
        () ->
            driver.findElements(By.cssSelector(selector)).stream()
                .filter(element -> element.getText().contains(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + selector + " says " + text))
                .click());
  }

  /** What the page has logged since the last call, breaches of its policy among them. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  void saveScreenshot(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  static void eventually(Runnable check) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError | StaleElementReferenceException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
      }
    }
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static File onPath(String program) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is missing; scripts/test installs it"));
  }
}
