// Sits and roars. For all that it leaves out, it gives the default answer.
class Stone extends Critter {
  fight() {
    return Attack.ROAR;
  }

  getColor() {
    return Color.GRAY;
  }

  toString() {
    return "S";
  }
}
