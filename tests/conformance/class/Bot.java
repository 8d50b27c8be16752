import java.util.ArrayList;
import java.util.Scanner;

/** A submission in Java, which makes the last legal move. In its second game it allocates 300 MB,
 *  as garbage, or with an argument to keep. */
public class Bot {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        ArrayList<byte[]> kept = new ArrayList<>();
        String key = "\"move\":\"";
        for (int games = 0; input.hasNextLine(); System.out.flush()) {
            String line = input.nextLine();
            if (line.contains("start-game") && ++games == 2) {
                for (int i = 0; i < 3000; i++) {
                    if (arguments.length == 0)
                        kept.clear();
                    kept.add(new byte[100_000]);
                }
            }
            int move = line.lastIndexOf(key);
            if (move >= 0)
                System.out.println("{\"turn\":\"" + line.charAt(move + key.length()) + "\"}");
            else if (line.startsWith("\""))
                System.out.println("{\"name\":\"bot\",\"wants\":[\"moves\"]}");
            else
                System.out.println("\"okay\"");
        }
    }
}
