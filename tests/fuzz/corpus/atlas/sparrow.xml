<TextureAtlas imagePath="slime.png">
  <SubTexture name="idle" x="0" y="0" width="256" height="256"/>
  <SubTexture name="blink" x="256" y="0" width="256" height="256"/>
  <SubTexture name="hurt" x="512" y="0" width="256" height="256"/>
</TextureAtlas>
