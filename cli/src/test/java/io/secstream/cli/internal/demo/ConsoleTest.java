package io.secstream.cli.internal.demo;

import static io.secstream.cli.internal.demo.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.console.ConsoleRelay;
import io.secstream.cli.internal.run.Workspace;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.web.WebServer;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.AuditRequest;
import io.secstream.protocol.internal.wire.ConsoleRequest;
import io.secstream.protocol.internal.wire.StatusRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** The live demo's console, in a real browser. */
@Timeout(300)
class ConsoleTest {
  private static final String MARKUP = "<img src=x onerror=\"document.title='owned'\">&amp;";

  @TempDir static Path directory;

  private static Workspace workspace;
  private static LiveDemo demo;
  private static CompletableFuture<Void> meters;
  private static volatile LiveDemo.Standing standing = new LiveDemo.Standing(0, 0, 0);
  private static volatile boolean stopping;

  private final ConsoleRelay relay = new ConsoleRelay(demo.keys(), 0, link -> {});

  @BeforeAll
  static void startTheStreet() throws IOException {
    workspace = new Workspace(null);
    List<Street.Home> homes =
        List.of(
            new Street.Home("bakery", "north", false),
            new Street.Home("cabin", "north", true),
            new Street.Home("school", "south", false),
            new Street.Home(MARKUP, "south", false));
    demo =
        new LiveDemo(
            homes, workspace, directory, new ProgressLine(new PrintWriter(new StringWriter())));
    meters =
        CompletableFuture.runAsync(
            () -> {
              try {
                while (!stopping) {
                  standing = demo.step();
                }
              } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
              }
            },
            work -> new Thread(work).start());
  }

  @AfterAll
  static void stopTheStreet() throws IOException {
    stopping = true;
    try (Workspace servers = workspace;
        LiveDemo running = demo) {
      meters.join();
    }
  }

  @AfterEach
  void stopTheRelay() {
    relay.close();
  }

  @Test
  void anOperatorSignsInRotatesAndRevokesWhileResultsGoOn() throws Exception {
    try (Browser browser = new Browser(directory.resolve("profile"))) {
      browser.driver.get(relay.link().resolve("/").toString());
      assertThat(browser.texts("body").get(0)).contains("not signed in").doesNotContain("street");
      assertThat(browser.complaints()).allMatch(line -> line.contains("401"));

      browser.driver.get(relay.link().toString());
      assertThat(browser.texts("#plan svg text"))
          .contains("Devices", "Cloud (untrusted)", "Trusted tier");
      assertThat(browser.texts("#plan tbody tr"))
          .anyMatch(row -> row.matches("readingskwhighpaillier.*nothing"));
      eventually(() -> assertThat(windowsDrawnOfBakery(browser)).hasSizeGreaterThan(1));

      rotateNorth(browser);
      aDeviceNamedWithMarkupStaysText(browser);
      anotherSiteCannotRotate(browser);
    }
  }

  private void rotateNorth(Browser browser) throws IOException {
    browser.click("[aria-label='Rotate north']", "Rotate");
    browser.click("dialog button", "Cancel");
    eventually(() -> assertThat(browser.texts("dialog")).isEmpty());
    assertThat(phasesOf("north")).containsExactly("active");

    browser.click("[aria-label='Rotate north']", "Rotate");
    eventually(() -> assertThat(browser.texts("dialog h2")).containsExactly("Rotate group north?"));
    browser.saveScreenshot("question");
    Instant before = Instant.now();
    browser.click("dialog button.confirm", "Rotate");
    browser.click("dialog button", "Close");
    Instant after = Instant.now();

    eventually(
        () ->
            assertThat(browser.texts("#keys tbody tr").get(0))
                .startsWith("north2active")
                .contains("cabin (straggler)"));
    eventually(
        () ->
            assertThat(browser.texts("#results .cloud .legend li"))
                .contains("north, epoch 1", "north, epoch 2"));
    eventually(
        () ->
            assertThat(windowsDrawnOfBakery(browser))
                .last()
                .matches(last -> last.isAfter(after.plusSeconds(2))));
    List<Instant> windows = windowsDrawnOfBakery(browser);
    assertThat(windows.get(0)).isBefore(before);
    assertThat(windows)
        .containsExactlyElementsOf(
            Stream.iterate(windows.get(0), start -> start.plus(LiveCheck.WINDOW))
                .limit(windows.size())
                .toList());
    eventually(() -> assertThat(standing.exactWindows()).isGreaterThanOrEqualTo(windows.size()));
    assertThat(browser.texts("#results text.mark")).containsExactly("north, epoch 2");
    assertThat(browser.texts("#progress .figures > div").get(0))
        .matches("Readings a second\\d+\\.\\d[\\d,]+ in all");
    assertThat(demo.keys().call(Route.AUDIT, AuditRequest.getDefaultInstance()).getEntriesList())
        .anyMatch(
            entry ->
                entry.getAction().equals("rotate") && entry.getActor().equals("operator 'owner'"));
    browser.saveScreenshot("rotated");
  }

  private void aDeviceNamedWithMarkupStaysText(Browser browser) throws IOException {
    assertThat(browser.texts("#results .trusted .legend li")).contains(MARKUP);
    assertThat(browser.texts("#results .trusted td")).contains(MARKUP);
    browser.click("button.device", MARKUP);
    eventually(
        () ->
            assertThat(browser.texts("dialog h2"))
                .containsExactly("Revoke device " + MARKUP + "?"));
    browser.click("dialog button.danger", "Revoke");
    eventually(
        () ->
            assertThat(browser.texts("dialog p")).contains("Device '" + MARKUP + "' is revoked."));
    eventually(
        () ->
            assertThat(browser.texts("#keys .note"))
                .anyMatch(note -> note.startsWith("Device '" + MARKUP + "' was revoked")));
    assertThat(browser.texts("img, [onerror]")).isEmpty();
    assertThat(browser.driver.getTitle()).isEqualTo("street · SecStream console");
    assertThat(browser.complaints()).isEmpty();
    browser.saveScreenshot("revoked");
    browser.click("dialog button", "Close");

    eventually(() -> assertThat(browser.texts("dialog")).isEmpty());
    browser.driver.findElement(By.name("device")).sendKeys("<b>nobody</b>\n");
    browser.click("dialog button.danger", "Revoke");
    eventually(
        () ->
            assertThat(browser.texts("dialog p"))
                .anyMatch(text -> text.contains("has no device '<b>nobody</b>'")));
  }

  /**
   * Another port of loopback is the same site to a cookie, and this one even knows the secret path.
   */
  private void anotherSiteCannotRotate(Browser browser) {
    String form =
        "<form method=post action='"
            + URI.create(browser.driver.getCurrentUrl()).resolve("rotate?app=street&group=north")
            + "'><button>Go</button></form>";
    try (WebServer other =
        new WebServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            "",
            exchange -> WebServer.send(exchange, 200, "text/html", form.getBytes(UTF_8)))) {
      browser.driver.get(other.origin());
      browser.click("button", "Go");
      eventually(
          () ->
              assertThat(browser.texts("p"))
                  .containsExactly("an action must come from the console's own page"));
    }
    assertThat(phasesOf("north")).hasSize(2);
  }

  @Test
  void aLinkWorksOnceAndOnlyAConfirmationFromTheOwnPageActs() throws Exception {
    URI link = relay.link();
    HttpResponse<String> signedIn = send(HttpRequest.newBuilder(link));
    assertThat(signedIn.statusCode()).isEqualTo(303);
    assertThat(send(HttpRequest.newBuilder(link)).statusCode()).isEqualTo(401);
    String cookie = signedIn.headers().firstValue("Set-Cookie").orElseThrow().replaceAll(";.*", "");
    URI page = link.resolve(signedIn.headers().firstValue("Location").orElseThrow());
    URI rotate = page.resolve("rotate?app=street&group=nowhere");
    String own = "http://" + link.getAuthority();

    assertThat(send(HttpRequest.newBuilder(page)).statusCode()).isEqualTo(401);
    assertThat(
            send(HttpRequest.newBuilder(link.resolve("/other/")).header("Cookie", cookie))
                .statusCode())
        .isEqualTo(401);
    assertThat(send(HttpRequest.newBuilder(page).header("Cookie", cookie)).body())
        .contains("street")
        .doesNotContainPattern("(src|href)=\"(https?:)?//");
    assertThat(
            send(HttpRequest.newBuilder(page.resolve("keys?app=%ff")).header("Cookie", cookie))
                .statusCode())
        .isEqualTo(400);
    assertThat(send(HttpRequest.newBuilder(rotate).header("Cookie", cookie)).body())
        .contains("Rotate group");
    assertThat(post(rotate, "Cookie", cookie, "Origin", own).statusCode()).isEqualTo(403);
    assertThat(
            post(rotate, "Cookie", cookie, "Origin", "http://127.0.0.1:1", "HX-Request", "true")
                .statusCode())
        .isEqualTo(403);
    assertThat(post(rotate, "Cookie", cookie, "Origin", own, "HX-Request", "true").body())
        .contains("no group");

    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), link.getPort())) {
      String request =
          "GET "
              + page.getPath()
              + " HTTP/1.0\r\nHost: rebound.example\r\nCookie: "
              + cookie
              + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void neitherADeviceNorATrustedHostGetsAPage() {
    Path keys = workspace.trusted().resolve("keys");
    for (Path folder : List.of(keys.resolve("trusted"), workspace.trusted().resolve("device-1"))) {
      IdentityFolder identity = new IdentityFolder(folder);
      KeyClient caller =
          new KeyClient(
              identity, new IdentityFolder(workspace.trusted().resolve("device-1")).server());

      assertThatThrownBy(() -> caller.call(Route.CONSOLE, ConsoleRequest.getDefaultInstance()))
          .hasMessageContaining("may not call 'console'");
    }
  }

  private static List<Instant> windowsDrawnOfBakery(Browser browser) {
    return browser.texts("#results .trusted circle title").stream()
        .filter(tip -> tip.startsWith("bakery "))
        .map(tip -> Instant.parse(tip.substring("bakery ".length(), tip.lastIndexOf(':'))))
        .toList();
  }

  private static List<String> phasesOf(String group) {
    String json = demo.keys().call(Route.STATUS, StatusRequest.getDefaultInstance()).getJson();
    return KeyStatus.parse(json).apps().get(0).groups().stream()
        .filter(each -> each.name().equals(group))
        .flatMap(each -> each.epochs().stream().map(KeyStatus.Epoch::phase))
        .toList();
  }

  private static HttpResponse<String> post(URI address, String... headers) throws Exception {
    return send(
        HttpRequest.newBuilder(address).headers(headers).POST(HttpRequest.BodyPublishers.noBody()));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
