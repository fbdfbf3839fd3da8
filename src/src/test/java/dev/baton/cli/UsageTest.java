package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.config.Option;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every mistake here is found before any server is asked. */
class UsageTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    private int run(String line) {
        String expanded = line.replace("RUN", "run --source=mysql://u@127.0.0.1:1 APPLY --relay-dir=DIR")
                .replace("APPLY", "--target=mysql://u@127.0.0.1:1")
                .replace("DIR", folder.toString());
        return Main.run(new PrintWriter(out), new PrintWriter(err), expanded.split(" "));
    }

    private void assertRefused(String line, String message) {
        assertThat(run(line)).as(err::toString).isEqualTo(ExitStatus.WRONG_USAGE);
        assertThat(err.toString()).contains(message).doesNotContain("s3cret").doesNotContain("Exception");
        assertThat(out.toString()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            frobnicate                                       | 'frobnicate' is no command
            mysql://u:s3cret@db                              | is no command
            stauts                                           | Did you mean status?
            --verison                                        | Did you mean --version?
            --password=s3cret                                | '--password' is no command
            RUN --replicate-do-bd=shop                       | Did you mean --replicate-do-db?
            RUN --slave_skip_error=1062                      | Did you mean --slave-skip-errors?
            RUN -writer=sql                                  | Did you mean --writer?
            RUN --skip-relay-log-prge                        | Did you mean --skip-relay-log-purge?
            RUN --source-password s3cret                     | Did you mean --source-password-file?
            RUN --skip-writer                                | does not take '--skip-writer'
            RUN --replicate-do-db=a,b                        | Give the option once for each rule
            RUN --replicate-do-db=caf\uFFFD                  | LC_ALL=C.UTF-8
            RUN --source-ssl-mode=verify                     | verify_ca, verify_identity
            RUN --source-ssl-mode=ue:REQUIRED                | --source-ssl-mode is for channel 'ue'
            RUN --target-ssl-mode=VERIFY_CA                  | needs --target-ssl-ca
            RUN --target-ssl-ca=DIR/ca.pem                   | ca.pem is no file
            RUN --target-password-file=/dev/null             | is empty
            RUN --target-password-file=DIR/none              | --target-password-file: there is no file
            run --relay-dir=DIR                              | Missing --source
            run --source=mysql://u@db --relay-dir=DIR        | Missing --target
            fetch --source=mysql://u@db                      | Missing --relay-dir
            fetch --source=mysql://u:s3cret@db/shop          | with no database
            fetch --source=u:s3cret@db                       | write the URL as
            fetch --source=mysql://u:s3cret%@db              | %25
            fetch --source=mysql://u:s3cret@db:65536         | the port must be
            fetch --source=../up=mysql://u:s3cret@db         | is not a channel name
            fetch mysql://u:s3cret@db                        | does not take
            fetch --password=s3cret                          | does not take '--password'
            fetch -ps3cret                                   | does not take '-p'
            fetch --writer=sql                               | does not take '--writer'. That is an option of run, apply
            fetch --start --source=mysql://u:s3cret@db       | --start
            fetch --source=mysql://u@db --relay-dir=DIR      | --start=gtids:SET
            RUN --source=mysql://u:s3cret@db                 | has two sources
            RUN --start=dump                                 | copy, earliest, latest
            RUN --copy-threads=0                             | from 1 to 64
            RUN --start=gtids:nonsense                       | --start:
            RUN --start=mysql://u:s3cret@db                  | --start:
            RUN --writer=fast                                | one of auto, rows, sql
            RUN --in-doubt=stop                              | one of applied, retry
            RUN --replica-skip-errors=1062,x                 | 'x' is not an error number
            RUN --replica-type-conversions=LOSSY             | all_lossy
            RUN --max-relay-log-size=1                       | from 4K to 1G
            RUN --relay-log-space-limit=99999999999T         | is not a size
            RUN --server-id=4294967296                       | from 1 to 4294967295
            RUN --relay-log-purge=maybe                      | ON or OFF
            RUN --allow-loss=shop.orders                     | DATABASE.TABLE.COLUMN
            RUN --replicate-do-table=orders                  | DATABASE.TABLE
            RUN --replicate-ignore-db=eu:secrets             | channel 'eu', which has no --source
            RUN --config=DIR/none.cnf                        | there is no file
            apply APPLY mysql://u:s3cret@db                  | is no file
            apply APPLY --relay-dir=DIR binlog.000001        | not both
            apply APPLY --relay-dir=DIR --until-caught-up    | There is no relay log
            status --relay-dir=DIR                           | There is no relay log
            """)
    void aMistakeOnTheCommandLineIsNamed(String line, String message) {
        assertRefused(line, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            [mysqld]~port=1                         | has no [baton] or [channel.NAME] section
            writer=sql~[baton]                      | stands before any section
            [baton]~wirter=sql                      | [baton]: 'wirter' starts a line that sets no option
            [baton]~target: mysql://u:s3cret@db     | 'target' starts a line
            [baton]~~replicate_do_bd=a              | Did you mean replicate-do-db?
            [baton]~--writer=sql                    | Did you mean writer?
            [baton]~~s3cret                         | line 3, [baton]: this line sets no option
            [baton]~replicate-do-db=a,b             | Give the option once for each rule
            [baton]~replicate-do-db=a ; the shop    | Start a comment with #
            [baton]~replicate-do-db                 | needs a value
            [baton]~target=mysql://u:s3cret#1@db    | quote one that holds a #
            [baton]~[chanel.a]                      | [channel.NAME]
            [channel.a]~[batn]                      | sections are [baton]
            [baton~writer=sql                       | lacks its ]
            [baton]~writer=fast                     | [baton]: --writer: 'fast'
            [baton]~in-doubt=applied                | Give it on the command line
            [channel.a]~relay-dir=x                 | Move it to [baton]
            [channel a]~writer=sql                  | [channel.NAME]
            [channel.a]~source=mysql://u:s3cret@db/x | [channel.a]: --source: write the URL
            """)
    void aMistakeInTheFileIsNamed(String lines, String message) throws IOException {
        Files.writeString(folder.resolve("my.cnf"), lines.replace('~', '\n'));

        assertRefused("RUN --config=DIR/my.cnf", message);
    }

    @ParameterizedTest
    @EnumSource(names = {"CHECK", "VERIFY", "EXPLAIN"})
    void aReplicasCommandLineCanBePasted(Command command) {
        assertThat(Command.RUN.syntax().options()).allMatch(command::takes);
    }

    @ParameterizedTest
    @EnumSource
    void helpListsExactlyTheCommandsOptions(Command command) {
        assertThat(run(command + " --help")).isEqualTo(ExitStatus.DONE);

        for (Option option : Option.values()) {
            assertThat(out.toString().matches("(?s).*\n +" + option + "[=\\[].*"))
                    .as("%s in %s", option, out)
                    .isEqualTo(command.heeds(option));
        }
    }
}
