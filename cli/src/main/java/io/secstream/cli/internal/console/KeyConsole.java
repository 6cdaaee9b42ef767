package io.secstream.cli.internal.console;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.page.Html;
import io.secstream.keymanager.internal.service.ConsolePages;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.ConsoleReply;
import io.secstream.protocol.internal.wire.ConsoleRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.RevokeRequest;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.StatusRequest;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The console as the key manager serves it. Only an operator's call gets this far. Thread-safe. */
public final class KeyConsole implements ConsolePages, AutoCloseable {
  static final String HTML = "text/html; charset=utf-8";

  private static final String HTMX = "/META-INF/resources/webjars/htmx.org/2.0.8/dist/htmx.min.js";

  /** A survey of the keys goes through all devices, so the parts of a page share one. */
  private static final Duration FRESH = Duration.ofMillis(900);

  /** It holds the store's lock, so one of a large fleet is used for this many times its cost. */
  private static final int FRESH_TIMES_COST = 10;

  private static final Duration LONGEST_FRESH = Duration.ofSeconds(10);

  private record Survey(KeyStatus status, long startNanos, long endNanos) {
    boolean isStale() {
      long byCost = Math.min(FRESH_TIMES_COST * (endNanos - startNanos), LONGEST_FRESH.toNanos());
      return System.nanoTime() - endNanos > Math.max(FRESH.toNanos(), byCost);
    }
  }

  private final KafkaAccess kafka;
  private final Map<String, AppWatch> watches = new ConcurrentHashMap<>();
  private final Map<String, Survey> surveys = new ConcurrentHashMap<>();

  public KeyConsole(KafkaAccess kafka) {
    this.kafka = kafka.impatient();
  }

  @Override
  public ConsoleReply answer(ConsoleRequest request, Desk desk) {
    return switch (request.getPage()) {
      case "" -> html(wholePage(request, desk));
      case "page.css" -> reply("text/css; charset=utf-8", Html.styles());
      case "htmx.js" -> reply("text/javascript; charset=utf-8", Html.resource(HTMX));
      case "nothing" -> html("");
      case "rotate" -> html(rotate(request, desk).render());
      case "revoke" -> html(revoke(request, desk).render());
      default -> part(request, desk);
    };
  }

  @Override
  public void close() {
    watches.values().forEach(AppWatch::close);
  }

  private String wholePage(ConsoleRequest request, Desk desk) {
    List<String> apps = survey("", desk).apps().stream().map(KeyStatus.AppKeyStatus::name).toList();
    return apps.isEmpty()
        ? AppPage.withoutApps(desk.operator())
        : pageOf(request.getParametersOrDefault(Links.APP, apps.get(0)), request, desk)
            .whole(desk.operator(), apps);
  }

  private ConsoleReply part(ConsoleRequest request, Desk desk) {
    AppPage.Part part =
        Arrays.stream(AppPage.Part.values())
            .filter(each -> each.page().equals(request.getPage()))
            .findAny()
            .orElseThrow(() -> Reason.NOT_FOUND.because("the console has no such page"));
    return pageOf(required(request, Links.APP), request, desk)
        .part(part, request.getParametersOrDefault(Links.SEEN, ""))
        .map(KeyConsole::html)
        .orElse(ConsoleReply.getDefaultInstance());
  }

  private DomContent rotate(ConsoleRequest request, Desk desk) {
    String app = required(request, Links.APP);
    String group = required(request, Links.GROUP);
    return request.getConfirmed()
        ? outcome(
            desk.call(
                Route.ROTATE, RotateRequest.newBuilder().setApp(app).addGroups(group).build()))
        : Dialogs.beforeRotating(app, group);
  }

  private DomContent revoke(ConsoleRequest request, Desk desk) {
    String app = required(request, Links.APP);
    String device = required(request, Links.DEVICE);
    return request.getConfirmed()
        ? outcome(
            desk.call(
                Route.REVOKE,
                RevokeRequest.newBuilder()
                    .setRole(Role.DEVICE)
                    .setApp(app)
                    .setName(device)
                    .build()))
        : Dialogs.beforeRevoking(app, device);
  }

  private DomContent outcome(Report report) {
    surveys.clear();
    return Dialogs.outcome(report);
  }

  private AppPage pageOf(String name, ConsoleRequest request, Desk desk) {
    AppReply app = desk.call(Route.APP, AppRequest.newBuilder().setApp(name).build());
    AppWatch watch =
        requireNonNull(
            watches.compute(
                name,
                (same, known) -> {
                  if (known != null && known.follows(app)) {
                    return known;
                  } else if (known != null) {
                    known.close();
                  }
                  return new AppWatch(kafka, app, ended -> watches.remove(name, ended)).start();
                }));
    return new AppPage(
        watch,
        app,
        request.getParametersOrDefault(Links.RESULT, ""),
        () -> survey(watch.plan().app(), desk));
  }

  /** Of one app or, for the empty name, of all. */
  private KeyStatus survey(String app, Desk desk) {
    Survey last = surveys.get(app);
    if (last == null || last.isStale()) {
      long startNanos = System.nanoTime();
      StatusRequest request =
          StatusRequest.newBuilder()
              .setApp(app)
              .setStragglers(KeysPart.NAMES_SHOWN)
              .setMembers(KeysPart.NAMES_SHOWN)
              .build();
      last =
          new Survey(
              KeyStatus.parse(desk.call(Route.STATUS, request).getJson()),
              startNanos,
              System.nanoTime());
      surveys.put(app, last);
    }
    return last.status();
  }

  private static String required(ConsoleRequest request, String parameter) {
    if (!request.containsParameters(parameter)) {
      throw Reason.INVALID.because("the address lacks its " + parameter);
    }
    return request.getParametersOrThrow(parameter);
  }

  private static ConsoleReply html(String text) {
    return reply(HTML, text);
  }

  private static ConsoleReply reply(String type, String text) {
    return ConsoleReply.newBuilder()
        .setContentType(type)
        .setBody(ByteString.copyFromUtf8(text))
        .build();
  }
}
