package io.secstream.cli.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.plan.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * The manual's table of Kafka ACLs. A principal's user is its name in one word, as in cloudworker.
 */
final class AclTable {
  private static final Path PAGE = Path.of("../docs/architecture.md");
  private static final String HEADER =
      "| Principal | Read | Write | Create | Groups | Transactional ids |";
  private static final Pattern NAME = Pattern.compile("`([^`]+)`");

  private AclTable() {}

  static Set<AclBinding> forApp(String app) throws IOException {
    Set<AclBinding> acls = new HashSet<>();
    List<String> rows =
        Files.readAllLines(PAGE).stream()
            .dropWhile(line -> !line.equals(HEADER))
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .toList();
    assertThat(rows).as("the rows under %s", HEADER).isNotEmpty();
    for (String row : rows) {
      String[] cells = row.split("\\|", -1);
      String user = cells[1].replace(" ", "").toLowerCase(Locale.ROOT);
      acls.addAll(allow(app, user, AclOperation.READ, ResourceType.TOPIC, cells[2]));
      acls.addAll(allow(app, user, AclOperation.WRITE, ResourceType.TOPIC, cells[3]));
      acls.addAll(allow(app, user, AclOperation.CREATE, ResourceType.TOPIC, cells[4]));
      acls.addAll(allow(app, user, operationIn(cells[5]), ResourceType.GROUP, cells[5]));
      acls.addAll(allow(app, user, operationIn(cells[6]), ResourceType.TRANSACTIONAL_ID, cells[6]));
    }
    return acls;
  }

  private static AclOperation operationIn(String cell) {
    return AclOperation.fromString(cell.strip().replaceAll(" .*", ""));
  }

  private static List<AclBinding> allow(
      String app, String user, AclOperation operation, ResourceType type, String cell) {
    return NAME.matcher(cell)
        .results()
        .map(found -> found.group(1))
        .map(name -> name.startsWith("secstream.") ? name : Topic.prefix(app) + name)
        .map(
            name ->
                new AclBinding(
                    new ResourcePattern(
                        type,
                        name.replace("*", ""),
                        name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL),
                    new AccessControlEntry(
                        "User:" + user, "*", operation, AclPermissionType.ALLOW)))
        .toList();
  }
}
